import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { withSlashes } from '@plumbline-mcp/kit';
import { connect, temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import { expect } from 'vitest';

export const BUNDLE = new URL('../dist/main.cjs', import.meta.url);

/** Keeps the machine's own git config and identity out of every test. */
export const ENV = {
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Ada',
  GIT_AUTHOR_EMAIL: 'ada@example.com',
  GIT_COMMITTER_NAME: 'Ada',
  GIT_COMMITTER_EMAIL: 'ada@example.com',
  TZ: 'UTC',
};

/** A folder in which to run plain git, to set a scene and to compare with. */
export function at(path) {
  const run = (args, { env, input } = {}) =>
    execFileSync('git', args, {
      cwd: path,
      env: { PATH: process.env.PATH, ...ENV, ...env },
      input,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 28,
    }).replace(/\n$/, '');
  const repo = {
    path,
    run,
    git: (...args) => run(args),
    write: (files) => writeFiles(path, files),
    read: (name) => readFileSync(join(path, name), 'utf8'),
    has: (name) => existsSync(join(path, name)),
    head: () => repo.git('rev-parse', 'HEAD'),
    commit(message, files = {}, env = {}) {
      repo.write(files);
      repo.git('add', '--all');
      run(['commit', '--quiet', '--allow-empty', '--file=-'], { env, input: message });
      return repo.head();
    },
    script(name, body) {
      repo.write({ [name]: `#!/bin/sh\n${body}\n` });
      chmodSync(join(path, name), 0o755);
      // Git hands such a path to a shell, where a backslash would escape.
      return withSlashes(join(path, name));
    },
    clone(...options) {
      const copy = temporaryDirectory();
      repo.git('clone', '--quiet', ...options, pathToFileURL(path).href, copy);
      return at(copy);
    },
  };
  return repo;
}

export function emptyRepository(path = temporaryDirectory()) {
  const repo = at(path);
  repo.git('init', '--quiet', '--initial-branch=main');
  return repo;
}

export function repository(files = { 'a.txt': 'one\ntwo\nthree\n' }, path = undefined) {
  const repo = emptyRepository(path);
  repo.commit('First', files);
  return repo;
}

/** On main, with a branch topic that changed the same line of a.txt. */
export function diverged() {
  const repo = repository();
  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.commit('Topic', { 'a.txt': 'one\ntopic\nthree\n' });
  repo.git('checkout', '--quiet', 'main');
  repo.commit('Main', { 'a.txt': 'one\nmain\nthree\n' });
  return repo;
}

/** Two clones of one bare repository. */
export function team() {
  const remote = repository().clone('--bare');
  return { remote, mine: remote.clone(), theirs: remote.clone() };
}

export const REMOTE = { args: ['--allow-remote'] };

/** Starts the server, confined to `repo` if there is one. */
export async function serve(repo, { args = [], env, ...options } = {}) {
  const session = await connect(BUNDLE, {
    ...options,
    args: [...(repo ? ['-r', repo.path] : []), ...args],
    env: { ...ENV, ...env },
  });
  const textOf = (isError) => async (tool, toolArguments) => {
    const reply = await session.call(tool, toolArguments);
    expect(Boolean(reply.isError), `${tool}: ${reply.text}`).toBe(isError);
    return reply.text;
  };
  /** Follows the notices to the end, as a model would. */
  async function pages(tool, toolArguments = {}) {
    const replies = [];
    for (let next = {}; next; ) {
      const reply = await session.call(tool, { ...toolArguments, ...next });
      expect(reply.isError, reply.text).toBeFalsy();
      const notice = /\n\[Partial result: .* and (\{.*\})\.\]$/.exec(reply.text);
      replies.push({ ...reply, body: reply.text.slice(0, notice?.index) });
      next = notice && JSON.parse(notice[1]);
    }
    return replies;
  }
  return Object.assign(session, { ok: textOf(false), refused: textOf(true), pages });
}

export const numbered = (amount, word = 'line') =>
  Array.from({ length: amount }, (_, index) => `${word} ${index + 1}\n`).join('');
