import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { at, diverged, REMOTE, repository, serve, team } from '../../repository.ts';
import { stateOf } from '../../state.ts';

const subjects = (repo) => repo.git('log', '--reverse', '--format=%s').replaceAll('\n', ', ');

function lettered(repo = repository()) {
  return [repo, ...['A', '#2 B', 'C', 'D'].map((name) => repo.commit(name, { [name]: name }))];
}

test('one call rewords, squashes, fixes up, drops and reorders', async () => {
  const [repo, a, b, c, d] = lettered(team().mine);
  const server = await serve(repo);
  const step = (action, commit, message) => ({ action, commit, message });
  const odd = '#7 $(touch x) "it\'s" `y`';
  for (const [steps, expected] of [
    [[step('reword', b, odd)], `First, A, ${odd}, C, D`],
    [[step('reword', 'HEAD~4', 'Root')], 'Root, A, #2 B, C, D'],
    [[step('pick', d), step('pick', a)], 'First, D, #2 B, C, A'],
    [[step('drop', b), step('pick', a), step('fixup', d)], 'First, A, C'],
    [[step('fixup', c)], 'First, A, #2 B, D'],
    [[step('pick', a), step('squash', b), step('squash', c, 'All')], 'First, All, D'],
    [[step('drop', d)], 'First, A, #2 B, C'],
  ]) {
    await server.ok('git_rebase', { steps });
    expect(subjects(repo)).toBe(expected);
    await server.ok('git_undo', { id: 'last' });
    expect(repo.head()).toBe(d);
  }
  repo.git('push');
  expect(await server.ok('git_rebase', { steps: [step('squash', c)] })).toContain(
    '3 commits that had already been pushed',
  );
  expect(repo.git('log', '-1', '--format=%B', 'HEAD~1')).toBe('#2 B\n\nC\n');
  expect(await server.refused('git_rebase', { steps: [step('drop', d)] })).toContain('not among');
});

test('autosquash folds in fixups, and a skipped commit takes its new message with it', async () => {
  const [repo] = lettered();
  repo.commit('fixup! #2 B', { '#2 B': 'fixed' });
  const server = await serve(repo);
  await server.ok('git_rebase', { upstream: 'HEAD~5', autosquash: true });
  expect([subjects(repo), repo.git('show', 'HEAD~2:#2 B')]).toEqual(['First, A, #2 B, C, D', 'fixed']);
  repo.commit('Edit D', { D: 'edited' });
  const steps = [
    { commit: 'HEAD~1', action: 'drop' },
    { commit: 'HEAD', action: 'reword', message: 'New' },
  ];
  await server.refused('git_rebase', { steps });
  await server.ok('git_rebase', { action: 'skip' });
  expect(subjects(repo)).toBe('First, A, #2 B, C');
});

test('init, clone and deleting a remote branch stay inside a grant, and need one', async () => {
  const { mine, remote, theirs } = team();
  const home = at(temporaryDirectory());
  const [server, open] = [
    await serve(mine, { args: ['-r', home.path, '--allow-remote'] }),
    await serve(undefined, REMOTE),
  ];
  const [fresh, copy] = [join(home.path, 'a/fresh'), join(home.path, 'copy')];
  mine.git('push', 'origin', 'main:done', 'main:busy');
  const calls = [
    ['git_init', { repo_path: fresh, initial_branch: 'trunk' }],
    ['git_clone', { url: mine.path, path: copy }],
    ['git_push', { repo_path: mine.path, branch: 'done', delete: true }],
    [
      'git_worktree',
      { repo_path: mine.path, action: 'add', path: join(home.path, 'w'), branch_name: 'HEAD' },
    ],
  ];
  for (const call of calls) {
    expect(await open.refused(...call)).toContain('no directories are allowed');
    await server.ok(...call);
  }
  expect([at(fresh).git('symbolic-ref', 'HEAD'), at(copy).head()]).toEqual(['refs/heads/trunk', mine.head()]);
  theirs.commit('Unseen');
  theirs.git('push', 'origin', 'main:busy');
  await server.refused('git_push', { repo_path: mine.path, branch: 'busy', delete: true });
  expect(remote.git('branch')).toBe('  busy\n* main');

  const path = join(home.path, 'new');
  expect(await server.refused('git_init', { repo_path: temporaryDirectory() })).toContain(
    'outside the allowed',
  );
  expect(await server.refused('git_init', { repo_path: copy })).toContain('already');
  expect(await server.refused('git_clone', { url: `file://${remote.path}`, path })).toContain(
    'outside the allowed',
  );
  expect(await server.refused('git_clone', { url: 'ext::true', path })).toContain('Invalid url');
  expect(await server.refused('git_clone', { url: mine.path, path: copy })).toContain('not an empty folder');
  expect(await (await serve(home)).refused('git_clone', { url: copy, path })).toContain('--allow-remote');
});

test('an option that a tool lacks, or that does not apply, is refused before any change', async () => {
  const repo = diverged();
  const server = await serve(repo, REMOTE);
  await server.ok('git_tag', { name: 'v1' });
  repo.write({ 'a.txt': 'edited\n' });
  const before = stateOf(repo);
  const worktree = { action: 'add', path: 'w', branch_name: 'topic' };
  for (const call of [
    ['git_undo', { id: 'last', dryRun: true }],
    ['git_undo', { id: 'last', count: 2 }],
    ['git_reset', { mode: 'hard', dry_run: true }],
    ['git_reset', { hard: true }],
    ['git_add', { files: ['a.txt'], hunks: [2] }],
    ['git_add', { files: ['a.txt'], hunks: [] }],
    ['git_commit', { message: 'x', files: [] }],
    ['git_commit', { message: 'x', files: ['a.txt'], hunks: ['@@ -1 +1 @@'] }],
    ['git_checkout', { branch_name: 'main', base_branch: 'topic' }],
    ['git_rebase', { steps: [{ commit: 'HEAD', action: 'drop', dryRun: true }] }],
    ['git_worktree', { ...worktree, dryRun: true }],
    ['git_init', { repo_path: 'x', bare: true }],
    ['git_clone', { url: repo.path, path: 'x', recurse_submodules: true }],
  ]) {
    await server.refused(...call);
  }
  expect(stateOf(repo)).toEqual(before);
});

test('restoring a file does not delete an edited one that has the name of its folder', async () => {
  const repo = repository();
  const source = repo.commit('A folder', { 'dir/x': 'x' });
  repo.git('rm', '-rq', 'dir');
  repo.commit('A file', { dir: 'one' });
  repo.write({ dir: 'edited' });
  const [server, before] = [await serve(repo), stateOf(repo)];
  expect(await server.refused('git_restore', { paths: ['dir/x'], source })).toContain(
    'where a folder must go',
  );
  expect(stateOf(repo)).toEqual(before);
  await server.ok('git_restore', { paths: ['dir'], source, discard: true });
  await server.ok('git_undo', { id: 'last' });
  expect(stateOf(repo)).toEqual(before);
});
