import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { at, diverged, emptyRepository, repository, serve } from './repository.ts';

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

test('a changed submodule shows in the status when git would show it', async () => {
  const repo = repository();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', repository().path, 'lib');
  repo.commit('Add lib');
  const lib = at(join(repo.path, 'lib'));
  const server = await serve(repo);
  for (const change of [() => lib.write({ new: '' }), () => lib.git('add', '.'), () => lib.commit('New')]) {
    change();
    for (const ignore of ['none', 'untracked', 'dirty', 'all']) {
      repo.git('config', 'submodule.lib.ignore', ignore);
      const { clean } = (await server.call('git_status')).structuredContent;
      expect(clean, ignore).toBe(repo.git('status', '--porcelain') === '');
    }
  }
});

test('a shallow clone says why an old commit is missing', async () => {
  const server = await serve(diverged().clone('--depth=1'));
  expect(await server.refused('git_show', { revision: 'HEAD~1' })).toContain('shallow');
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

test('before the first commit, everything works or says that there is none', async () => {
  const repo = emptyRepository();
  repo.write({ 'a.txt': 'a\n' });
  const server = await serve(repo);
  expect(await server.ok('git_log')).toBe('Commit history:\n');
  expect(await server.ok('git_list', { kind: 'reflog' })).toBe('No reflog entries.');
  for (const call of [
    ['git_show', { revision: 'HEAD' }],
    ['git_diff', { target: 'HEAD' }],
    ['git_create_branch', { branch_name: 'x' }],
    ['git_blame', { path: 'a.txt' }],
  ]) {
    expect(await server.refused(...call)).toContain('no commits yet');
  }
  await server.ok('git_add', { files: ['.'] });
  await server.ok('git_reset');
  expect(repo.git('status', '--porcelain')).toBe('?? a.txt');
  await server.ok('git_add', { files: ['.'] });
  expect(await server.ok('git_diff_staged')).toContain('+a');
  expect(await server.ok('git_draft_commit_message')).toContain('+a');
  await server.ok('git_commit', { message: 'First' });
  expect(repo.git('log', '--format=%s')).toBe('First');
});
