import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { UserError } from '@plumbline-mcp/kit';
import { userDirectory } from '@plumbline-mcp/kit/internal';
import type { Machine } from './command.ts';
import { type InstalledServer, ROOT, readJson } from './servers.ts';

/** Whether a path lies where npx, pnpm, yarn or bun unpack what they run once. */
export function isInCache(path: string = ROOT): boolean {
  return /[\\/](_npx|_cacache|dlx|dlx-\d+|bunx-[^\\/]+)[\\/]/.test(path);
}

/** Homebrew deletes a version's own folder on upgrade, but keeps the link to it. */
export function lastingNode(node: string = process.execPath): string {
  const linked = node.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/');
  return existsSync(linked) ? linked : node;
}

/** Memory may lack SQLite's addon, which this command installs when it is asked to start that server. */
export function prepare({ name }: InstalledServer): void {
  if (name !== 'memory') return;
  spawnSync(process.execPath, [process.argv[1] ?? '', name, '--version'], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

/** The server's bundle, copied to the user's data directory if it runs from a cache. */
export function lastingBundle(server: InstalledServer, { env, system }: Machine): string {
  if (!isInCache(server.bundle)) return server.bundle;
  const dist = dirname(server.bundle);
  const addons = runtimePackages(server.directory);
  // Named by content, so that a copy which a client is running is never written to.
  const hash = createHash('sha256').update([process.versions.modules, ...addons.keys()].join());
  for (const file of readdirSync(dist).filter((name) => name.endsWith('.cjs'))) {
    hash.update(readFileSync(join(dist, file)));
  }
  const copies = join(userDirectory('data', env, system), 'servers');
  const copy = join(copies, `${server.name}-${server.version}-${hash.digest('hex').slice(0, 8)}`);
  if (!existsSync(copy)) {
    mkdirSync(copies, { recursive: true });
    const draft = mkdtempSync(join(copies, '.draft-'));
    cpSync(dist, join(draft, 'dist'), { recursive: true });
    for (const [name, directory] of addons) {
      cpSync(directory, join(draft, 'node_modules', name), { recursive: true, dereference: true });
    }
    renameSync(draft, copy);
  }
  return join(copy, 'dist/main.cjs');
}

/** The installed packages that the one in `directory` needs at run time, however indirectly. */
function runtimePackages(directory: string, found = new Map<string, string>()): Map<string, string> {
  const { dependencies, optionalDependencies } = readJson(directory, 'package.json');
  const { resolve: lookup } = createRequire(join(directory, 'package.json'));
  for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
    const candidates = (lookup.paths(name) ?? []).map((modules) => join(modules, name));
    const installed = candidates.find((candidate) => existsSync(join(candidate, 'package.json')));
    if (installed && !found.has(name)) runtimePackages(installed, found.set(name, installed));
  }
  return found;
}

/** The arguments with which npx finds this very package again. */
export function npxArguments(): string[] {
  const spec = installedFrom();
  // A global install keeps no record of its source. With --no, npx runs it and never asks a registry.
  if (spec === undefined) return ['--no', '--', 'plumbline-mcp'];
  // npm 12 refuses a git URL unless it is allowed.
  return /^git/.test(spec) ? ['-y', '--allow-git=root', spec] : ['-y', spec];
}

function installedFrom(): string | undefined {
  const root = resolve(ROOT);
  if (basename(dirname(root)) !== 'node_modules') {
    if (existsSync(join(root, '.git'))) return `git+${pathToFileURL(root).href}`;
    throw new UserError('This copy is neither a git clone nor installed by npm. Leave out --npx.');
  }
  const project = dirname(dirname(root));
  if (!existsSync(join(project, 'package.json'))) return undefined;
  const { dependencies, devDependencies } = readJson(project, 'package.json');
  const spec: string | undefined = { ...dependencies, ...devDependencies }['plumbline-mcp'];
  if (spec?.startsWith('file:')) return `file:${resolve(project, spec.slice('file:'.length))}`;
  return spec === undefined || /[:/]/.test(spec)
    ? spec
    : `plumbline-mcp@${readJson(root, 'package.json').version}`;
}

/** Whether an entry that `config` wrote names a Node or a server that has gone, or a copy of another release. */
export function isOutdated(
  server: InstalledServer,
  [node = '', script = '']: string[],
  machine: Machine,
): boolean {
  if (!isAbsolute(script) || !/dist[\\/]main\.cjs$/.test(script)) return false;
  if (!existsSync(script) || (isAbsolute(node) && !existsSync(node))) return true;
  const copy = basename(dirname(dirname(script)));
  if (copy === server.name || !copy.startsWith(`${server.name}-`)) return false;
  return isInCache() ? script !== lastingBundle(server, machine) : !copy.includes(`-${server.version}-`);
}
