import { execFile, execFileSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { launch } from '@plumbline-mcp/kit/client';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect } from 'vitest';
import { ROOT } from '../contract/servers.ts';
import { failuresOf } from './pack.ts';

/** A user's machine with one Node on it. That with Node 24 has no compiler. */
export function machine(major) {
  const node = process.env[`NODE_${major}`];
  if (!node) throw new Error('Run these tests with .ci/packaging.');
  const env = {
    ...process.env,
    HF_HUB_OFFLINE: '1',
    PATH: dirname(node) + delimiter + process.env.PATH,
    NO_COLOR: '1',
    npm_config_cache: process.env.PROOF_NPM_CACHE,
    npm_config_audit: 'false',
    // The cache is new with each run, so what it holds needs no second look.
    npm_config_prefer_offline: 'true',
    // This Node's own headers, so that node-gyp downloads none.
    npm_config_nodedir: dirname(dirname(node)),
    // SQLite compiles several times faster when it is not optimized.
    CFLAGS: '-O0',
    CXXFLAGS: '-O0',
    ...(major === 24 && { CC: 'false', CXX: 'false' }),
  };
  /** Runs a program in a terminal of that machine, and returns its output. */
  async function run(cwd, [command, ...args], extra = {}) {
    try {
      return (await promisify(execFile)(command, args, { cwd, env: { ...env, ...extra } })).stdout;
    } catch (error) {
      throw new Error(`${error.message}\n${error.stdout}`);
    }
  }
  return { major, node, run };
}

export function scratchClone() {
  const clone = join(temporaryDirectory(), 'clone');
  execFileSync('git', ['clone', '--quiet', ROOT, clone]);
  return clone;
}

export const gitUrl = (directory) => `git+${pathToFileURL(directory).href}`;

/** Starts an installed server with a home directory and a way to git, and calls each of its tools. */
export async function expectToWork(server, { command, args }) {
  const tour = await server.tour();
  const home = temporaryDirectory();
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const session = await launch({
    command,
    args: [...args, ...(tour.args ?? [])],
    env: { HOME: home, ...(server.name === 'git' && { PATH: dirname(git) }), ...tour.env },
    cwd: home,
  });
  const failures = await failuresOf(session, tour.calls).finally(session.close);
  expect(failures, server.name).toEqual([]);
}
