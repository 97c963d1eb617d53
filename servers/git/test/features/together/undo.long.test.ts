import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { LAST, plant, REF } from '../../helpers/undo.ts';
import { at, diverged, REMOTE, repository, serve, team } from '../../repository.ts';
import { stateOf } from '../../state.ts';

test('steps are listed, and taken back one after another, after a restart and a gc', async () => {
  const { mine: repo } = team();
  repo.git('tag', '--message=Release', 'v1');
  repo.git('branch', '--track', 'side', 'origin/main');
  repo.write({ 'a.txt': 'staged\n', 'new.txt': 'new\n', 'later.txt': 'later\n' });
  repo.git('add', 'a.txt');
  repo.git('add', '--intent-to-add', 'later.txt');
  repo.write({ 'a.txt': 'edited\r\n' });
  const first = await serve(repo);
  const states = [];
  for (const call of [
    ['git_add', { files: ['.'] }],
    ['git_stash'],
    ['git_stash', { action: 'apply' }],
    ['git_stash', { action: 'drop' }],
    ['git_commit', { message: 'Work' }],
    ['git_tag', { name: 'v1', action: 'delete' }],
    ['git_delete_branch', { branch_name: 'side' }],
    ['git_rename_branch', { branch_name: 'main', new_name: 'main/old' }],
    ['git_reset', { target: 'HEAD~1', mode: 'hard' }],
  ]) {
    states.push(stateOf(repo));
    await first.ok(...call);
  }
  await first.close();
  repo.git('gc', '--prune=now');
  const server = await serve(repo);
  expect(await server.ok('git_undo')).toMatch(
    /^\w{10} \S+Z reset --hard HEAD~1\n(.*\n){7}\w{10} \S+ add \.$/,
  );
  for (const state of states.reverse()) {
    await server.ok(...LAST);
    expect(stateOf(repo)).toEqual(state);
  }
  expect(await server.refused(...LAST)).toContain('nothing to undo');
});

test('the record is out of the way of log, status, push and hooks, and can be switched off', async () => {
  const { mine, remote } = team();
  const seen = () => [
    mine.git('log', '--all', '--oneline'),
    mine.git('for-each-ref'),
    mine.git('status', '--porcelain', '--ignored'),
  ];
  const before = seen();
  mine.script('.git/hooks/reference-transaction', 'cat >> .git/transactions');
  mine.write({ 'a.txt': 'private\n', '.git/transactions': '' });
  const blob = mine.git('hash-object', 'a.txt');
  const off = await serve(mine, { args: ['--no-undo'] });
  await off.ok('git_restore', { paths: ['a.txt'], discard: true });
  expect(await off.refused('git_undo')).toContain('--no-undo');
  expect(() => mine.git('cat-file', '-e', blob)).toThrow();

  mine.write({ 'a.txt': 'private\n' });
  await (await serve(mine)).ok('git_restore', { paths: ['a.txt'], discard: true });
  expect(seen()).toEqual(before);
  expect(mine.read('.git/transactions')).not.toContain(REF);
  mine.git('push', '--mirror');
  mine.git('cat-file', '-e', blob);
  expect(() => remote.git('cat-file', '-e', blob)).toThrow();
});

test('an undo refuses to lose later work, keeps unrelated work, and cannot take back a push', async () => {
  const { mine: repo } = team();
  const server = await serve(repo, REMOTE);
  repo.write({ 'a.txt': 'first\n' });
  await server.ok('git_restore', { paths: ['a.txt'], discard: true });
  const [restore] = (await server.ok('git_undo')).split(' ');
  repo.write({ 'a.txt': 'second\n' });
  expect(await server.refused(...LAST)).toContain('\ta.txt has changed');
  repo.git('checkout', 'a.txt');
  repo.write({ 'b.txt': 'b\n' });
  await server.ok('git_commit', { message: 'B', files: ['b.txt'] });
  repo.commit('By hand');
  expect(await server.refused(...LAST)).toContain('refs/heads/main has moved');
  await server.ok('git_push');
  expect(await server.refused(...LAST)).toContain('a push cannot be taken back');
  await server.ok('git_undo', { id: restore });
  expect([repo.read('a.txt'), repo.git('log', '--format=%s')]).toEqual(['first\n', 'By hand\nB\nFirst']);
  expect(await server.refused('git_undo', { id: restore })).toContain('undone already');
  expect(await server.refused('git_undo', { id: 'abcdef' })).toContain('no step');
});

test('an abort is undone into the conflict, with the half-done resolution', async () => {
  const repo = diverged();
  const server = await serve(repo);
  await server.refused('git_rebase', { upstream: 'topic' });
  repo.write({ 'a.txt': 'half done\n' });
  expect(await server.refused(...LAST)).toContain('"continue" or "abort"');
  const stopped = stateOf(repo);
  await server.ok('git_rebase', { action: 'abort' });
  await server.ok(...LAST);
  expect(stateOf(repo)).toEqual(stopped);
  repo.git('add', '.');
  await server.ok('git_rebase', { action: 'continue' });
  expect(repo.git('log', '--format=%s')).toBe('Main\nTopic\nFirst');
});

test('bytes, permissions and hidden edits come back exactly, whatever the line endings and names', async () => {
  needs('names that are not UTF-8');
  const repo = repository({ 'a.txt': 'a\n', hidden: 'h\n', 'clean.txt': 'c\n' });
  const latin = Buffer.from(`${repo.path}/caf\xe9`, 'latin1');
  writeFileSync(latin, 'old');
  repo.commit('Latin');
  repo.git('config', 'core.autocrlf', 'true');
  repo.git('update-index', '--assume-unchanged', 'hidden');
  repo.write({ 'a.txt': 'mixed\r\nendings\n', hidden: 'local\n' });
  chmodSync(join(repo.path, 'a.txt'), 0o600);
  writeFileSync(latin, 'new');
  const server = await serve(repo);
  await server.ok('git_restore', { paths: ['.'], discard: true });
  await server.ok(...LAST);
  expect([repo.read('a.txt'), repo.read('hidden'), readFileSync(latin, 'utf8')]).toEqual([
    'mixed\r\nendings\n',
    'local\n',
    'new',
  ]);
  expect(statSync(join(repo.path, 'a.txt')).mode & 0o777).toBe(0o600);
});

test('a step outlives a server that is killed during it', async () => {
  needs('POSIX signals');
  const repo = repository();
  repo.write({ 'a.txt': 'precious\n' });
  repo.script(
    '.git/hooks/post-checkout',
    'touch .git/done; while [ ! -e .git/go ] && [ -d .git ]; do sleep 0.05; done',
  );
  const killed = await serve(repo);
  const call = killed.call('git_restore', { paths: ['a.txt'], discard: true }).catch(() => {});
  await expect.poll(() => repo.has('.git/done')).toBe(true);
  await killed.process.stop('SIGKILL');
  repo.write({ '.git/go': '' });
  await call;
  expect(await (await serve(repo)).ok(...LAST)).toContain('interrupted');
  expect(repo.read('a.txt')).toBe('precious\n');
});

test('the record keeps 100 steps, for 14 days', async () => {
  for (const [age, planted, kept] of [
    [15 * 86_400, 2, 1],
    [0, 102, 100],
  ]) {
    const repo = repository();
    const tree = repo.run(['mktree'], { input: '' });
    for (let count = 0; count < planted; count++) plant(repo, age, `step ${count}`, tree);
    const server = await serve(repo);
    await server.ok('git_tag', { name: 'v1' });
    expect((await server.ok('git_undo')).split('\n')).toHaveLength(kept);
    expect(repo.git('reflog', REF).split('\n')).toHaveLength(kept);
  }
});

test('worktrees are added and removed inside the grant, never with files in them, and both are undone', async () => {
  const home = at(temporaryDirectory());
  const repo = repository({ '.gitignore': '.env\n' }, temporaryDirectory());
  const server = await serve(repo, { args: ['-r', home.path] });
  const path = join(home.path, 'work');
  const add = { repo_path: repo.path, action: 'add', path, branch_name: 'work', create: true };
  const last = ['git_undo', { repo_path: repo.path, id: 'last' }];
  const remove = { repo_path: repo.path, action: 'remove', path };
  expect(await server.refused('git_worktree', { ...add, path: temporaryDirectory() })).toContain(
    'outside the allowed',
  );
  expect(await server.refused('git_worktree', { ...add, path: '.git/hooks/x' })).toContain(
    "git's own folder",
  );
  await server.ok('git_worktree', add);
  await server.ok(...last);
  expect([home.has('work'), repo.git('branch')]).toEqual([false, '* main']);

  await server.ok('git_worktree', add);
  expect(await server.ok('git_worktree', { repo_path: repo.path, action: 'list' })).toContain('[work]');
  home.write({ 'work/.env': 'secret' });
  expect(await server.refused('git_worktree', remove)).toContain('\t.env');
  expect(await server.refused(...last)).toContain('\t.env');
  at(path).git('clean', '-fx');
  await server.ok('git_worktree', remove);
  expect(home.has('work')).toBe(false);
  await server.ok(...last);
  expect(at(path).git('status', '--porcelain', '--branch')).toBe('## work');
});

test('the record of a merge of an annotated tag leaves the repository sound', async () => {
  const repo = diverged();
  repo.git('tag', '--message=Release', 'v1', 'topic');
  const server = await serve(repo);
  await server.refused('git_merge', { revision: 'v1' });
  await server.ok('git_merge', { action: 'abort' });
  expect(repo.git('fsck', '--strict', '--no-dangling')).toBe('');
  expect(repo.git('log', '-1', '--format=%P', REF).split(' ')).toContain(repo.git('rev-parse', 'topic'));
});

const [, minor] = execFileSync('git', ['version'], { encoding: 'utf8' }).split('.');

test.each(['--object-format=sha256', ...(minor >= 45 ? ['--ref-format=reftable'] : [])])(
  'undo works with %s',
  async (format) => {
    const repo = at(temporaryDirectory());
    repo.git('init', '--quiet', '--initial-branch=main', format);
    const [, second] = ['one', 'two', 'three'].map((word) => repo.commit(word, { 'a.txt': `${word}\n` }));
    const server = await serve(repo);
    await server.refused('git_revert', { revisions: [second] });
    repo.write({ 'a.txt': 'half done\n' });
    const stopped = stateOf(repo);
    await server.ok('git_revert', { action: 'abort' });
    repo.git('gc', '--prune=now');
    await server.ok(...LAST);
    expect([stateOf(repo), repo.git('rev-parse', 'REVERT_HEAD')]).toEqual([stopped, second]);
  },
);
