import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { excerpt, toAbsolute, UsageError } from '@plumbline-mcp/kit';

/** One call that shows a server at work. `{directory}` and `{page}` stand for a scratch folder and a local web page. */
export interface Demo {
  args: string[];
  tool: string;
  arguments: Record<string, unknown>;
}

export interface InstalledServer {
  name: string;
  description: string;
  version: string;
  directory: string;
  bundle: string;
  demo?: Demo;
  /** It reaches only the folders on its command line, or else the client's roots. */
  needsGrant?: boolean;
  /** On HTTP it takes a token even on loopback. */
  needsToken?: boolean;
}

/** The package's root, which is three folders above both src/ and dist/. */
export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

export function readJson(...path: string[]) {
  return JSON.parse(readFileSync(join(...path), 'utf8'));
}

export function findServers(): InstalledServer[] {
  return readdirSync(join(ROOT, 'servers')).flatMap((name) => {
    const directory = join(ROOT, 'servers', name);
    const bundle = join(directory, 'dist/main.cjs');
    if (!existsSync(bundle)) return [];
    const { description, version, plumbline } = readJson(directory, 'package.json');
    return [{ name, description, version, directory, bundle, ...plumbline }];
  });
}

/** A word with a slash in it, or a dot, names a project and not a server or a client. */
export const isPath = (word: string): boolean => /[\\/]|^[.~]/.test(word);

/** The manifest of a project that `new` made. */
export function readProject(directory: string) {
  const manifest = existsSync(join(directory, 'package.json')) && readJson(directory, 'package.json');
  if (manifest?.devDependencies?.['@plumbline-mcp/kit']) return manifest;
  throw new UsageError(
    `${directory} is not a project on the Plumbline kit. Name the folder with its package.json.`,
  );
}

/** One of our servers by its name, or a project by its path. */
export function findServer(name: string | undefined): InstalledServer {
  if (name !== undefined && isPath(name)) {
    const directory = toAbsolute(name, process.cwd());
    const { description, version } = readProject(directory);
    const bundle = join(directory, 'dist/main.cjs');
    if (!existsSync(bundle))
      throw new UsageError(`${directory} is not built. Run npm install and npm run build there.`);
    return { name: basename(directory), description, version, directory, bundle };
  }
  const server = findServers().find((candidate) => candidate.name === name);
  if (!server) throw unknownServer(name);
  return server;
}

export function unknownServer(name: string | undefined): UsageError {
  const problem = name === undefined ? 'Name a server' : `Unknown server "${excerpt(name)}"`;
  const names = findServers().map((server) => server.name);
  return new UsageError(
    `${problem}; choose one of ${names.join(', ')}, or a project by a path such as ./notes.`,
  );
}
