import { spawn } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { needs } from '@plumbline-mcp/kit/testing';
import { expect, onTestFinished, test } from 'vitest';
import { holdIn, LAST } from '../../helpers/undo.ts';
import { diverged, repository, serve } from '../../repository.ts';
import { stateOf } from '../../state.ts';

// An undo beside other people and programs.

function twoBranches() {
  const repo = repository({ 'a.txt': 'a\n', 'notes.txt': 'notes\n' });
  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.commit('Topic', { 'a.txt': 'topic\n', 'dir/new.txt': 'new\n' });
  repo.git('checkout', '--quiet', 'main');
  return repo;
}
const CHECKOUT = ['git_checkout', { branch_name: 'topic' }];

test('an undo is whole beside an editor that polls the status', async () => {
  const repo = twoBranches();
  const server = await serve(repo);
  const before = stateOf(repo);
  const loop = `for (;;) { const now = new Date(); fs.utimesSync('notes.txt', now, now); child_process.spawnSync('git', ['status']); }`;
  const editor = spawn(process.execPath, ['-e', loop], { cwd: repo.path });
  onTestFinished(() => editor.kill());
  for (let round = 0; round < 6; round++) {
    await server.ok(...CHECKOUT);
    await server.ok(...LAST);
    expect(stateOf(repo)).toEqual(before);
  }
});

test.each([
  ['a hook refuses the refs', '.git/hooks/reference-transaction'],
  ['a filter fails', '.git/smudge'],
])('an undo changes nothing when %s, and can be repeated', async (_, script) => {
  const repo = twoBranches();
  const server = await serve(repo);
  const before = stateOf(repo);
  await server.ok('git_merge', { revision: 'topic' });
  const after = stateOf(repo);
  const path = repo.script(script, 'exit 1');
  if (script.endsWith('smudge')) {
    for (const [key, value] of Object.entries({ smudge: path, clean: 'cat', required: 'true' }))
      repo.git('config', `filter.x.${key}`, value);
    repo.write({ '.git/info/attributes': 'a.txt filter=x\n' });
  }
  await server.refused(...LAST);
  expect(stateOf(repo)).toEqual(after);
  repo.script(script, 'cat');
  await server.ok(...LAST);
  expect(stateOf(repo)).toEqual(before);
});

test.each([[LAST], [['git_undo']], [['git_reset']]])(
  'an undo that is killed is finished by %j',
  async (next) => {
    needs('POSIX signals');
    const repo = twoBranches();
    const before = stateOf(repo);
    const killed = await serve(repo);
    await killed.ok('git_merge', { revision: 'topic' });
    await holdIn(repo, 'post-index-change', killed, LAST, () => killed.process.stop('SIGKILL'));
    await (await serve(repo)).ok(...next);
    expect(stateOf(repo)).toEqual(before);
  },
);

test('what the user does after a server is killed is no part of its step', async () => {
  needs('POSIX signals');
  const repo = twoBranches();
  const killed = await serve(repo);
  await holdIn(repo, 'post-checkout', killed, CHECKOUT, () => killed.process.stop('SIGKILL'));
  repo.commit('Mine', { 'mine.txt': 'mine\n' });
  repo.write({ 'a.txt': 'edited\n' });
  const before = stateOf(repo);
  expect(await (await serve(repo)).refused(...LAST)).toContain('HEAD has moved');
  expect(stateOf(repo)).toEqual(before);
});

test.each([
  ['post-checkout', CHECKOUT],
  ['post-merge', ['git_merge', { revision: 'topic' }]],
  ['post-commit', ['git_commit', { message: 'Again', amend: true }]],
])('a file saved and a tag made during %s are kept, and a commit stops the undo', async (hook, call) => {
  const repo = twoBranches();
  const start = repo.head();
  repo.write({ 'notes.txt': 'draft\n' });
  const server = await serve(repo);
  await holdIn(repo, hook, server, call, () => {
    repo.write({ 'notes.txt': 'saved\n' });
    repo.git('tag', 'mine');
  });
  await server.ok(...LAST);
  expect([repo.head(), repo.read('a.txt'), repo.read('notes.txt'), repo.git('tag')]).toEqual([
    start,
    'a\n',
    'saved\n',
    'mine',
  ]);
  await holdIn(repo, hook, server, call, () => repo.commit('Mine'));
  await server.refused(...LAST);
  expect(repo.git('log', '-1', '--format=%s')).toBe('Mine');
});

test.each([
  [CHECKOUT],
  [['git_merge', { revision: 'topic' }]],
  [['git_reset', { target: 'topic', mode: 'hard' }]],
  [['git_reset', { target: 'topic' }]],
])('an undo of %j leaves a sparse checkout as it was', async (call) => {
  const repo = repository({ 'in/a': 'a\n', 'out/gone': 'g\n', 'out/changed': 'c\n' });
  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.git('rm', '--quiet', 'out/gone');
  repo.commit('Topic', { 'in/a': 'b\n', 'out/changed': 'd\n', 'out/new': 'n\n' });
  repo.git('checkout', '--quiet', 'main');
  repo.git('sparse-checkout', 'set', 'in');
  const server = await serve(repo);
  const before = stateOf(repo);
  await server.ok(...call);
  const after = stateOf(repo);
  await server.ok(...LAST);
  expect([stateOf(repo), repo.git('status', '--porcelain')]).toEqual([before, '']);
  await server.ok('git_undo', { id: (await server.ok('git_undo')).split(' ')[0] });
  expect(stateOf(repo)).toEqual(after);
});

test('a file under a filter is never stored in the clear, and still comes back', async () => {
  const repo = twoBranches();
  for (const key of ['clean', 'smudge']) repo.git('config', `filter.crypt.${key}`, 'tr a-z n-za-m');
  repo.write({ '.git/info/attributes': 'secret filter=crypt\n' });
  repo.commit('Secret', { secret: 'password one\n' });
  repo.git('branch', 'side');
  repo.write({ secret: 'password two\n' });
  const server = await serve(repo);
  await server.ok('git_checkout', { branch_name: 'side' });
  await server.ok('git_reset', { mode: 'hard' });
  await server.ok(...LAST);
  expect(readFileSync(join(repo.path, 'secret'), 'utf8')).toBe('password two\n');
  expect(repo.git('cat-file', '--batch-all-objects', '--batch')).not.toContain('password');
  await server.ok('git_reset', { mode: 'hard' });
  rmSync(join(repo.path, '.git/plumbline-undo.key'));
  expect(await server.refused(...LAST)).toContain('plumbline-undo.key');
});

test('an edit that git was told not to notice is not lost in a stash', async () => {
  const repo = diverged();
  repo.commit('More', { local: 'shared\n', other: 'o\n' });
  repo.git('update-index', '--assume-unchanged', 'local');
  repo.git('config', 'rebase.autoStash', 'true');
  repo.write({ local: 'mine\n', other: 'edited\n' });
  const server = await serve(repo);
  expect(await server.refused('git_stash')).toContain('\tlocal');
  expect(await server.refused('git_rebase', { upstream: 'HEAD~1' })).toContain('\tlocal');
  await server.ok('git_stash', { paths: ['other'] });
  await server.ok('git_stash', { action: 'pop' });
  expect([repo.read('local'), repo.read('other')]).toEqual(['mine\n', 'edited\n']);
});

test('a continue that fails is no step, whatever was edited in the conflict', async () => {
  const repo = diverged();
  const server = await serve(repo);
  await server.refused('git_merge', { revision: 'topic' });
  repo.write({ 'a.txt': 'half done\n' });
  await server.refused('git_merge', { action: 'continue' });
  expect(await server.ok('git_undo')).not.toContain('continue');
});
