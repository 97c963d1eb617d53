import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { at, diverged, repository, serve } from '../../repository.ts';

const LAYOUTS = {
  'a linked worktree': () => {
    const path = temporaryDirectory();
    diverged().git('worktree', 'add', path, 'topic');
    return at(path);
  },
  'a submodule': () => {
    const parent = repository();
    parent.git('-c', 'protocol.file.allow=always', 'submodule', 'add', diverged().path, 'lib');
    return at(join(parent.path, 'lib'));
  },
  'a shallow clone': () => diverged().clone('--depth=1'),
  'a detached HEAD': () => {
    const repo = diverged();
    repo.git('checkout', '--detach');
    return repo;
  },
  'SHA-256 objects': () => {
    const repo = at(temporaryDirectory());
    repo.git('init', '--object-format=sha256');
    repo.commit('First', { 'a.txt': 'one\n' });
    return repo;
  },
};

test.each(Object.keys(LAYOUTS))('reads and commits with %s, granted alone', async (layout) => {
  const repo = LAYOUTS[layout]();
  const server = await serve(repo);
  expect((await server.call('git_status')).structuredContent).toMatchObject({
    commit: repo.head(),
    detached: repo.git('branch', '--show-current') === '',
    clean: true,
  });
  expect(await server.ok('git_show', { revision: 'HEAD' })).toContain('+++ a.txt');
  expect(await server.ok('git_blame', { path: 'a.txt' })).toContain(' 1) one');
  repo.write({ 'b.txt': 'b\n' });
  await server.ok('git_add', { files: ['b.txt'] });
  expect(await server.ok('git_commit', { message: 'Add b' })).toContain(repo.head());
  const { commits } = (await server.call('git_log')).structuredContent;
  expect(commits.map(({ hash }) => hash)).toEqual(repo.git('rev-list', 'HEAD').split('\n'));
  await server.ok('git_create_branch', { branch_name: 'new' });
  expect(await server.ok('git_checkout', { branch_name: 'new' })).toBe("Switched to branch 'new'");
});

test('a bare repository has history and refs, and says that it has no work tree', async () => {
  const repo = diverged().clone('--bare');
  const server = await serve(repo);
  expect(await server.ok('git_status')).toContain('On branch main\nbare repository');
  expect(await server.ok('git_log', { path: 'a.txt' })).toContain(repo.head());
  expect(await server.ok('git_diff', { target: 'main..topic' })).toContain('+topic');
  expect(await server.ok('git_show_file', { path: 'a.txt', revision: 'topic' })).toContain('topic');
  expect(await server.ok('git_blame', { path: 'a.txt' })).toContain('2) main');
  await server.ok('git_create_branch', { branch_name: 'new' });
  for (const call of [
    ['git_diff_unstaged'],
    ['git_diff_staged'],
    ['git_reset'],
    ['git_add', { files: ['a.txt'] }],
  ]) {
    expect(await server.refused(...call)).toContain('bare');
  }
});
