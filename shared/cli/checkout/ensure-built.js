// Plain JavaScript with no imports from npm, because on a fresh clone this runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import addon from '../sqlite-addon.cjs';
import { takeTurns } from './take-turns.js';

const root = fileURLToPath(new URL('../../..', import.meta.url));

/**
 * Installs and builds whatever is missing or stale. Stdout stays untouched, since it may carry the protocol.
 * @param {{ sqlite: boolean, bundles?: boolean }} needs SQLite's addon may take minutes to compile, so it waits until it is wanted.
 */
export function ensureBuilt({ sqlite, bundles = true }) {
  // A client starts all of its servers at once. The addon has its own lock, so that the others need not wait for it.
  const installLock = join(root, '.turbo/install.lock');
  takeTurns(installLock, install);
  // Before the build, which starts each server to record its code cache.
  if (sqlite) takeTurns(join(root, '.turbo/sqlite.lock'), prepareSqlite);
  if (bundles) takeTurns(installLock, build);
}

function install() {
  if (isInstalled()) return;
  process.stderr.write('Installing dependencies…\n');
  npm(['ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund']);
}

export function prepareSqlite() {
  if ((addon.hasSafeBuiltIn && !process.env.npm_config_build_from_source) || !sqliteNeedsBuilding()) return;
  process.stderr.write("Preparing SQLite's addon. Where it must be compiled, this takes a minute or two…\n");
  npm(['run', 'install', '--if-present'], {
    quiet: true,
    optional: true,
    cwd: join(root, 'node_modules/better-sqlite3'),
  });
}

export function build() {
  npm(['run', '--silent', 'build'], { quiet: true });
}

/** Whether what npm last installed is what the lock file asks for. */
function isInstalled() {
  const installedFile = join(root, 'node_modules/.package-lock.json');
  if (!existsSync(installedFile)) return false;
  const [wanted, installed] = [join(root, 'package-lock.json'), installedFile].map(
    (file) => JSON.parse(readFileSync(file, 'utf8')).packages,
  );
  return Object.entries(wanted)
    .filter(([path, entry]) => path.includes('node_modules/') && !entry.optional)
    .every(([path, entry]) => path in installed && installed[path].version === entry.version);
}

function sqliteNeedsBuilding() {
  if (!existsSync(join(root, 'node_modules/better-sqlite3'))) return false;
  const probe = "new (require('better-sqlite3'))(':memory:')";
  return spawnSync(process.execPath, ['-e', probe], { cwd: root, stdio: 'ignore' }).status !== 0;
}

/**
 * @param {string[]} args
 * @param {{ quiet?: boolean, optional?: boolean, cwd?: string }} how
 */
function npm(args, { quiet = false, optional = false, cwd = root } = {}) {
  const npmScript = process.env.npm_execpath;
  // On Windows npm is a batch file, which only cmd can start.
  const onPath = process.platform === 'win32' ? ['cmd', '/c', 'npm'] : ['npm'];
  const [command = '', ...prefix] = npmScript?.endsWith('npm-cli.js')
    ? [process.execPath, npmScript]
    : onPath;
  // `npm start -s` would otherwise silence the reason for a failure too.
  const env = { ...process.env, npm_config_loglevel: 'error', TURBO_TELEMETRY_DISABLED: '1' };
  const output = quiet ? 'pipe' : 2;
  const result = spawnSync(command, [...prefix, ...args], {
    cwd,
    env,
    stdio: ['ignore', output, output],
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (result.status === 0 || optional) return;
  process.stderr.write(`${result.stdout ?? ''}${result.stderr ?? ''}\nnpm ${args.join(' ')} failed.\n`);
  process.exit(1);
}
