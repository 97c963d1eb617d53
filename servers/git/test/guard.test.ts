import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { at, diverged, REMOTE, repository, serve } from './repository.ts';
import { stateOf } from './state.ts';

const SECRET = 'KEY=the only copy\n';

/** On main, which ignores `path`. Branch topic tracks `tracked`. */
function withIgnored(path = '.env', tracked = '.env') {
  const repo = repository();
  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.commit('Track it', { [tracked]: 'committed\n' });
  repo.git('checkout', '--quiet', 'main');
  repo.commit('Main', { 'b.txt': 'b\n' });
  repo.git('remote', 'add', 'origin', repo.clone('--bare').path);
  repo.write({ '.git/info/exclude': '.env\n', [path]: SECRET });
  return repo;
}

test.each([
  ['a file', '.env', '.env'],
  ['a folder where a file goes', '.env/keys', '.env'],
  ['a file where a folder goes', '.env', '.env/keys'],
])('no tool overwrites or stores what is ignored: %s', async (_, path, tracked) => {
  const repo = withIgnored(path, tracked);
  const server = await serve(repo, REMOTE);
  repo.git('fetch');
  const before = stateOf(repo);
  for (const call of [
    ['git_checkout', { branch_name: 'topic' }],
    ['git_checkout', { branch_name: 'new', create: true, base_branch: 'topic' }],
    ['git_merge', { revision: 'topic' }],
    ['git_rebase', { upstream: 'topic' }],
    ['git_cherry_pick', { revisions: ['topic'] }],
    ['git_pull', { branch: 'topic', mode: 'merge' }],
    ['git_pull', { branch: 'topic', mode: 'rebase' }],
    ['git_reset', { target: 'topic', mode: 'hard' }],
    ['git_restore', { paths: ['.'], source: 'topic', discard: true }],
  ]) {
    expect(await server.refused(...call)).toContain(`ignored files, of which git has no copy:\n\t${path}\n`);
  }
  expect(stateOf(repo)).toEqual(before);
  expect(() => repo.git('cat-file', '-e', repo.git('hash-object', path))).toThrow();
});

test('nor does a revert, a stash, or a commit in the middle of a rebase; but a merge that leaves it alone works', async () => {
  const repo = repository({ 'a.txt': 'a\n', '.env': 'committed\n' });
  repo.git('branch', 'old');
  repo.write({ '.env': 'stashed\n' });
  repo.git('stash');
  repo.git('rm', '--cached', '.env');
  repo.write({ '.gitignore': '.env\n', '.env': SECRET });
  const server = await serve(repo);
  expect(await server.refused('git_stash')).toContain('ignored files');
  repo.commit('Untrack');
  repo.git('branch', '--force', 'old', repo.git('commit-tree', '-p', 'old', '-m', 'Old', 'old^{tree}'));
  for (const call of [
    ['git_revert', { revisions: ['HEAD'] }],
    ['git_stash', { action: 'pop' }],
    ['git_rebase', { steps: [{ commit: 'HEAD~1', action: 'reword', message: 'New' }] }],
  ]) {
    expect(await server.refused(...call)).toContain('ignored files');
  }
  await server.ok('git_merge', { revision: 'old' });
  expect(repo.read('.env')).toBe(SECRET);
});

test('a file that appears while a cherry-pick is stopped is kept when it goes on', async () => {
  const repo = diverged();
  repo.git('checkout', 'topic');
  repo.commit('Env', { '.env': 'committed\n' });
  repo.git('checkout', 'main');
  const server = await serve(repo);
  await server.refused('git_cherry_pick', { revisions: ['main..topic'] });
  repo.write({ '.git/info/exclude': '.env\n', '.env': SECRET, 'a.txt': 'resolved\n' });
  repo.git('add', 'a.txt');
  for (const action of ['continue', 'skip'])
    expect(await server.refused('git_cherry_pick', { action })).toContain('ignored files');
  await server.ok('git_cherry_pick', { action: 'abort' });
  expect(repo.read('.env')).toBe(SECRET);
});

test('a file that git moves into a renamed folder does not land on an ignored one', async () => {
  const repo = repository({ 'old/a': 'a\n' });
  repo.git('checkout', '-b', 'topic');
  repo.commit('Env', { 'old/.env': 'committed\n' });
  repo.git('checkout', 'main');
  repo.git('mv', 'old', 'new');
  repo.commit('Rename', { '.gitignore': '.env\n', 'new/.env': SECRET });
  expect(await (await serve(repo)).refused('git_merge', { revision: 'topic' })).toContain('\tnew/.env');
});

test('with submodule.recurse, a clean submodule follows and an edited one keeps its edit', async () => {
  const library = repository();
  const [old, next] = [library.head(), library.commit('Next', { 'a.txt': 'next\n' })];
  const repo = repository();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.path, 'lib');
  repo.commit('Add lib');
  repo.git('branch', 'bumped');
  const lib = at(join(repo.path, 'lib'));
  lib.git('checkout', old);
  repo.commit('Older lib');
  const replaced = repo.run(['mktree'], {
    input: `100644 blob ${repo.git('rev-parse', 'HEAD:a.txt')}\tlib\n`,
  });
  repo.git('branch', 'file', repo.git('commit-tree', '-m', 'A file instead', replaced));
  repo.git('config', 'submodule.recurse', 'true');
  const server = await serve(repo);
  await server.ok('git_checkout', { branch_name: 'bumped' });
  expect(lib.head()).toBe(next);
  await server.ok('git_undo', { id: 'last' });
  expect(lib.head()).toBe(old);

  lib.write({ 'a.txt': 'edited\n' });
  expect(await server.ok('git_checkout', { branch_name: 'bumped' })).toContain('lib was not moved');
  await server.ok('git_reset', { target: 'main', mode: 'hard' });
  expect(await server.refused('git_reset', { target: 'file', mode: 'hard' })).toContain('submodules');
  expect(lib.read('a.txt')).toBe('edited\n');
});

test('a checkout that is cancelled midway finishes', async () => {
  const repo = repository({ a: 'old\n', b: 'old\n', c: 'old\n' });
  repo.git('checkout', '-b', 'topic');
  repo.commit('New', { a: 'new\n', b: 'new\n', c: 'new\n' });
  repo.git('checkout', 'main');
  const filter = 'touch .git/begun; while [ -e .git/hold ]; do sleep 0.05; done; cat';
  repo.git('config', 'filter.slow.smudge', repo.script('.git/slow', filter));
  repo.write({ '.git/info/attributes': 'b filter=slow\n', '.git/hold': '' });
  const server = await serve(repo);
  const cancel = new AbortController();
  const call = server.call('git_checkout', { branch_name: 'topic' }, { signal: cancel.signal });
  await expect.poll(() => repo.has('.git/begun')).toBe(true);
  cancel.abort();
  await expect(call).rejects.toThrow();
  await server.ok('git_branch');
  rmSync(join(repo.path, '.git/hold'));
  expect(await server.ok('git_undo')).toContain('checkout topic');
  expect([repo.git('status', '--porcelain', '--branch'), repo.read('c')]).toEqual(['## topic', 'new\n']);
});

test('where case is ignored, a name in the wrong case is refused with the exact one', async () => {
  const repo = repository({ 'Src/Main.ts': '' });
  repo.git('config', 'core.ignorecase', 'true');
  const server = await serve(repo);
  for (const tool of ['git_checkout', 'git_delete_branch', 'git_create_branch']) {
    expect(await server.refused(tool, { branch_name: 'MAIN' })).toContain("from 'main'");
  }
  expect(await server.refused('git_add', { files: ['src/main.ts'] })).toContain("from 'Src/Main.ts'");
  expect(await server.refused('git_reset', { paths: ['src'] })).toContain("from 'Src'");
  await server.ok('git_add', { files: ['Src'] });
});
