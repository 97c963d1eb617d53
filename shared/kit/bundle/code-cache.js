// V8's code caches, which save parsing and compiling a file at each start. They serve only the Node that made them.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import loader from './loader.cjs';

/** A larger lazy file is mostly data, or a decoder whose cache would add megabytes to the package. */
const MAX_LAZY_BYTES = 600_000;

/** Workers and lazy files do not run during the build, so all their functions are compiled ahead. */
export function precompile() {
  for (const file of readdirSync('dist').map((name) => resolve('dist', name))) {
    const isSmallLazy = file.endsWith('.lazy.cjs') && statSync(file).size <= MAX_LAZY_BYTES;
    if (!isSmallLazy && !file.endsWith('.bundle.cjs')) continue;
    setFlagsFromString('--no-lazy');
    const script = loader.scriptOf(file);
    // V8 rejects a cache that was written under other flags.
    setFlagsFromString('--lazy');
    writeFileSync(loader.cacheOf(file), script.createCachedData());
  }
}

/**
 * Takes the server through a client's first requests, so that the bundle's cache holds just the functions that they need.
 * A tool may reach beyond `home`, so only the calls under `plumbline.warmUp` in package.json are made, with the
 * command line of `plumbline.demo`.
 * @param {string} home
 */
export function recordStart(home) {
  /** @type {{ warmUp?: object[], demo?: { args?: string[] } }} */
  const { warmUp: calls = [], demo } = JSON.parse(readFileSync('package.json', 'utf8')).plumbline ?? {};
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, PLUMBLINE_RECORD_CODE_CACHE: '1' };
  const args = ((calls.length > 0 && demo?.args) || []).map((arg) =>
    arg === '{directory}' ? sampleProject(home, env) : arg,
  );
  const clientInfo = { name: 'build', version: '1' };
  const messages = [
    { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/list' },
    ...calls.map((params, index) => ({ id: 3 + index, method: 'tools/call', params })),
  ];
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');
  spawnSync(process.execPath, ['dist/main.cjs', ...args], { input, env, timeout: 30_000 });
}

/**
 * A folder with a README.md, which is also a repository where git is installed.
 * @param {string} home
 * @param {NodeJS.ProcessEnv} env
 */
function sampleProject(home, env) {
  const cwd = join(home, 'project');
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, 'README.md'), '# Sample\n');
  const author = ['-c', 'user.name=build', '-c', 'user.email=build@example.org'];
  const commands = [['init'], ['add', '.'], [...author, 'commit', '-m', 'Start']];
  commands.every((command) => spawnSync('git', command, { cwd, env }).status === 0);
  return cwd;
}
