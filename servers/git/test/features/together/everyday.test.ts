import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { LAST } from '../../helpers/undo.ts';
import { at, diverged, numbered, repository, serve } from '../../repository.ts';

test("git_log filters as git does, also under git's own names", async () => {
  const repo = repository({ f: numbered(9) });
  repo.commit(
    'Old top',
    { f: numbered(9).replace('line 1', 'top') },
    { GIT_COMMITTER_DATE: '2001-01-01T00:00:00Z' },
  );
  repo.git('checkout', '--quiet', '-b', 'side');
  repo.commit('Side', { g: '', h: '' });
  repo.git('checkout', '--quiet', 'main');
  repo.commit('End', { f: repo.read('f').replace('line 9', 'end') });
  repo.git('merge', '--quiet', '--no-edit', 'side');
  const server = await serve(repo);
  for (const [given, ...options] of [
    [{ paths: ['g', 'h'] }, '--', 'g', 'h'],
    [{ grep: 'Side', no_merges: true }, '--grep=Side', '--no-merges'],
    [{ until: '2002-01-01' }, '--until=2002-01-01'],
    [{ first_parent: true }, '--first-parent'],
    [{ path: 'f', start_line: 1, end_line: 2 }, '-s', '-L1,2:f'],
    [{ path: 'f', start_line: 9 }, '-s', '-L9,:f'],
  ]) {
    expect(await server.ok('git_log', { ...given, oneline: true })).toBe(
      repo.git('log', '--oneline', ...options),
    );
  }
  expect(await server.ok('git_log', { since: '2002-01-01' })).not.toContain('Old top');
  expect(await server.ok('git_show_file', { path: 'f', offset: 2, limit: 2 })).toBe('line 2\nline 3\n');
});

test('first guesses work, and tags, white space and untracked files are shown as asked', async () => {
  const repo = diverged();
  repo.git('tag', '--message=Release\n\nNotes', 'v1');
  repo.git('tag', 'other', 'topic');
  repo.write({ 'a.txt': 'one \nmain\nthree\n', 'new.txt': '' });
  const server = await serve(repo);
  expect(await server.ok('git_show')).toContain('Message: Main');
  expect(await server.ok('git_show', { revision: 'v1' })).toMatch(
    /^Tag: v1\nTagger: Ada .*\n.*\nMessage: Release\n +\n +Notes\n\nCommit/,
  );
  expect(await server.ok('git_list', { kind: 'tags', contains: 'main' })).toMatch(/^v1 .*$/);
  expect(await server.ok('git_diff')).toMatch(/Untracked.*new\.txt.*\+one /s);
  expect(await server.ok('git_diff', { ignore_whitespace: true })).not.toContain('+one');
  await server.ok('git_reset', { paths: ['a.txt'], untrack: true });
  expect([repo.git('ls-files'), repo.has('a.txt')]).toEqual(['', true]);
  await server.ok(...LAST);
  expect(repo.git('ls-files')).toBe('a.txt');
});

test('a worktree inside the repository is excluded, gets the included files, and is cleared once deleted', async () => {
  const repo = repository({ '.gitignore': '.env\nbuild\n', '.worktreeinclude': '.env\ndraft\n' });
  repo.write({ 'app/.env': 'secret', build: '', draft: '' });
  const server = await serve(repo);
  const add = { action: 'add', path: 'trees/[a]', branch_name: 'work' };
  await server.ok('git_worktree', { ...add, create: true });
  expect(['app/.env', 'build', 'draft'].map((name) => repo.has(`trees/[a]/${name}`))).toEqual([
    true,
    false,
    false,
  ]);
  await server.ok('git_add', { files: ['.'] });
  expect(repo.git('status', '--porcelain')).toBe('A  draft');
  for (const next of [add, { action: 'remove', path: add.path }]) {
    rmSync(join(repo.path, 'trees'), { recursive: true });
    await server.ok('git_worktree', next);
  }
  await server.ok('git_worktree', add);
  await server.ok(...LAST);
  expect([
    repo.git('worktree', 'list').split('\n').length,
    repo.read('.git/info/exclude').includes('trees'),
  ]).toEqual([1, false]);
});

test("a remote is added only if the user agrees, and a pull request's ref is fetched", async () => {
  const [repo, fork] = [repository(), diverged()];
  fork.git('update-ref', 'refs/pull/7/head', 'topic');
  const args = ['--allow-remote', '-r', fork.path];
  const fetch = ['git_fetch', { repo_path: repo.path, remote: 'fork', url: fork.path, ref: 'pull/7/head' }];
  expect(await (await serve(repo, { args })).refused(...fetch)).toContain('cannot ask');
  const answers = ['decline', 'accept'];
  const server = await serve(repo, { args, elicit: () => ({ action: answers.shift(), content: {} }) });
  await server.refused(...fetch);
  expect(repo.git('remote')).toBe('');
  await server.ok(...fetch);
  expect(repo.git('rev-parse', 'fork/pull/7/head')).toBe(fork.git('rev-parse', 'topic'));
  await server.ok('git_undo', { repo_path: repo.path, id: 'last' });
  expect([repo.git('remote'), repo.git('branch', '--remotes')]).toEqual(['', '']);
});

test('an address with an alias is cloned, and a shallow clone says what it lacks', async () => {
  const [source, home] = [diverged(), at(temporaryDirectory())];
  const HOME = temporaryDirectory({
    '.gitconfig': `[url "${pathToFileURL(source.path)}"]\ninsteadOf = alias:org/repo.git\n`,
  });
  const server = await serve(home, { args: ['--allow-remote'], env: { HOME } });
  expect(await server.ok('git_clone', { url: 'alias:org/repo.git', path: 'copy', depth: 1 })).toContain(
    'only this one branch',
  );
  expect(home.has('copy/a.txt')).toBe(true);
});
