import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diverged, numbered, repository, serve } from '../../repository.ts';

const CONTINUE = ['git_rebase', { action: 'continue' }];

test.each(['merge', 'apply'])(
  'a stopped rebase (%s) says where it is, and refuses what cannot be meant',
  async (backend) => {
    const repo = diverged();
    repo.commit('Later', { 'b.txt': 'b\n' });
    repo.git('config', 'rebase.backend', backend);
    const server = await serve(repo);
    await server.refused('git_rebase', { upstream: 'topic' });
    expect(await server.ok('git_status')).toMatch(
      /Rebasing branch 'main' onto \w+, stopped at \w+ \(Main\), with 1 step left/,
    );
    expect(await server.ok('git_add', { files: ['a.txt'] })).toContain('markers remain');
    expect(await server.refused(...CONTINUE)).toContain('markers are staged in\n\ta.txt');
    await server.refused('git_commit', { message: 'Markers' });
    repo.write({ 'a.txt': 'resolved\n' });
    repo.git('add', 'a.txt');
    expect(await server.refused('git_commit', { amend: true })).toContain('melt');
    if (backend === 'merge') {
      repo.write({ 'a.txt': 'and more\n' });
      expect(await server.refused(...CONTINUE)).toMatch(/not staged.*\n.*a\.txt/);
      repo.git('add', 'a.txt');
    }
    await server.ok(...CONTINUE);
    expect(repo.git('log', '--format=%s')).toBe('Later\nMain\nTopic\nFirst');
  },
);

test('a side decides only the lines that clash', async () => {
  const text = (first, last) => `${first}\n${numbered(9)}${last}\n`;
  const repo = repository({ f: text('a', 'z') });
  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.commit('Topic', { f: text('theirs', 'clean') });
  repo.git('checkout', '--quiet', 'main');
  repo.commit('Main', { f: text('ours', 'z') });
  const server = await serve(repo);
  await server.refused('git_merge', { revision: 'topic' });
  for (const side of ['ours', 'theirs']) {
    await server.ok('git_restore', { paths: ['f'], side, discard: true });
    expect(repo.read('f')).toBe(text(side, 'clean'));
  }
});

test('one hunk is discarded, and unstaging is steered to git_reset', async () => {
  const repo = repository({ f: numbered(20) });
  repo.write({ f: `top\n${numbered(20)}end\n` });
  const server = await serve(repo);
  const hunk = { paths: ['f'], hunks: ['@@ -1,3 +1,4 @@'] };
  await server.refused('git_restore', hunk);
  await server.ok('git_restore', { ...hunk, discard: true });
  expect(repo.read('f')).toBe(`${numbered(20)}end\n`);
  repo.git('add', 'f');
  expect(await server.refused('git_restore', { paths: ['f'], staged: true })).toContain('call git_reset');
  expect(await server.ok('git_stash', { action: 'list' })).toBe('No stashes.');
  repo.git('stash', 'push', '--message=Kept');
  expect(await server.ok('git_stash', { action: 'list' })).toMatch(/stash@\{0\} .* Kept/);
});

test('a reword that a hook refuses is never reported as done', async () => {
  const repo = diverged();
  repo.script('.git/hooks/commit-msg', 'exit 1');
  const server = await serve(repo);
  const reword = ['git_rebase', { steps: [{ commit: 'HEAD', action: 'reword', message: 'New' }] }];
  expect(await server.refused(...reword)).toContain('still has its old one');
  await server.refused(...CONTINUE);
  expect(await server.ok('git_rebase', { action: 'skip' })).toContain('was not used');
  await server.refused(...reword);
  rmSync(join(repo.path, '.git/hooks/commit-msg'));
  await server.ok(...CONTINUE);
  expect(repo.git('log', '--format=%s')).toBe('New\nFirst');
});

test('a commit is split at an edit step', async () => {
  const repo = repository();
  const commit = repo.commit('Both', { b: 'b\n', c: 'c\n' });
  repo.commit('Last', { d: 'd\n' });
  const server = await serve(repo);
  expect(await server.ok('git_rebase', { steps: [{ commit, action: 'edit' }] })).toContain('Stopped to edit');
  await server.ok('git_reset', { target: 'HEAD~1' });
  for (const name of ['b', 'c']) await server.ok('git_commit', { message: name, files: [name] });
  await server.ok(...CONTINUE);
  expect(repo.git('log', '--format=%s')).toBe('Last\nc\nb\nFirst');
});

test('a mailed patch keeps its author and message, and stops on a conflict as a merge does', async () => {
  const repo = diverged();
  repo.git('checkout', '--quiet', 'topic');
  repo.commit('[docs] Café\n\nWhy.', { 'dos.txt': 'a\r\nb\r\n' }, { GIT_AUTHOR_NAME: 'Zoë' });
  repo.git('checkout', '--quiet', 'main');
  repo.write({ 'mail.patch': `${repo.git('format-patch', '--stdout', 'main..topic')}\n` });
  const server = await serve(repo);
  const start = repo.head();
  expect(await server.refused('git_apply', { path: 'mail.patch' })).toContain('Call git_apply with action');
  await server.ok('git_apply', { action: 'abort' });
  expect(repo.head()).toBe(start);
  await server.refused('git_apply', { path: 'mail.patch' });
  repo.write({ 'a.txt': 'resolved\n' });
  await server.ok('git_add', { files: ['a.txt'] });
  await server.ok('git_apply', { action: 'continue' });
  expect([repo.git('log', '-1', '--format=%an %B'), repo.read('dos.txt')]).toEqual([
    'Zoë [docs] Café\n\nWhy.\n',
    'a\r\nb\r\n',
  ]);
  expect(await server.refused('git_apply', { path: '../elsewhere.patch' })).toContain('outside');
});

test('a diff is applied, committed or merged, however it was saved, and spares ignored files', async () => {
  const repo = diverged();
  const patch = repo.git('diff', 'main~1', 'topic');
  const server = await serve(repo);
  expect(await server.refused('git_apply', { patch })).toContain('both modified:   a.txt');
  for (const saved of [patch, `\uFEFF${patch}\n`.replaceAll('\n', '\r\n')]) {
    repo.git('reset', '--hard', 'topic~1');
    await server.ok('git_apply', { patch: saved });
    expect([repo.git('status', '--porcelain'), repo.read('a.txt')]).toEqual([
      ' M a.txt',
      'one\ntopic\nthree\n',
    ]);
  }
  repo.git('reset', '--hard');
  await server.ok('git_apply', { patch, message: 'Patched' });
  expect(repo.git('log', '-1', '--format=%s %T')).toBe(`Patched ${repo.git('rev-parse', 'topic^{tree}')}`);
  repo.write({ '.git/info/exclude': '.env\n', '.env': 'x\n' });
  const over = (name) => ({ patch: `--- a/${name}\n+++ b/${name}\n@@ -1 +1 @@\n-x\n+y\n` });
  expect(await server.refused('git_apply', over('.env'))).toContain('ignored');
  expect(await server.refused('git_apply', over('../x'))).toContain('outside');
  await server.refused('git_apply', { patch: 'not a patch' });
});
