// The official git, time and fetch servers, from PyPI. They are installed on first use, into node_modules/.cache.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PYTHON_SERVERS = ['git', 'time', 'fetch'];

const REQUIREMENTS = fileURLToPath(new URL('requirements.txt', import.meta.url));

/** Where it finds Node, the fetch server runs `npm install` for these in its first call. This is done beforehand. */
const READABILITY = ['@mozilla/readability@0.6.0', 'jsdom@27.3.0', 'minimist@1.2.8'];

const version = createHash('sha256')
  .update(readFileSync(REQUIREMENTS, 'utf8') + READABILITY)
  .digest('hex');
const VENV = fileURLToPath(
  new URL(`../../node_modules/.cache/peers-${version.slice(0, 8)}`, import.meta.url),
);
const BIN = join(VENV, 'bin');

/** Vitest calls this once, before any test. */
export function setup() {
  if (existsSync(join(VENV, 'installed'))) return;
  process.stderr.write(`Installing the official Python servers into ${VENV}\n`);
  const run = (command, args, cwd) =>
    execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();
  run(process.env.PYTHON ?? 'python3', ['-m', 'venv', '--clear', VENV]);
  run(join(BIN, 'pip'), ['install', '--quiet', '--disable-pip-version-check', '-r', REQUIREMENTS]);
  const library = run(join(BIN, 'python'), ['-c', 'import readabilipy; print(readabilipy.__path__[0])']);
  run(
    'npm',
    ['install', '--ignore-scripts', '--no-audit', '--no-fund', ...READABILITY],
    join(library, 'javascript'),
  );
  writeFileSync(join(VENV, 'installed'), '');
}

/** The program of one server. */
export function pythonServer(name) {
  setup();
  return join(BIN, `mcp-server-${name}`);
}

/** The interpreter that has the libraries of requirements.txt. */
export function python() {
  setup();
  return join(BIN, 'python');
}
