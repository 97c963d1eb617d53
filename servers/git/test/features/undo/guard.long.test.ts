import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { at, repository, serve } from '../../repository.ts';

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
