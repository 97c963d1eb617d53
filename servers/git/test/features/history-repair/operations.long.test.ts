import { describe, expect, test } from 'vitest';
import { diverged, repository, serve } from '../../repository.ts';

describe.each([
  ['merge', { revision: 'topic' }, "Merge branch 'topic'"],
  ['rebase', { upstream: 'topic' }, 'Main'],
  ['cherry-pick', { revisions: ['topic'] }, 'Topic'],
  ['revert', { revisions: ['topic'] }, 'Revert "Topic"'],
])('%s', (operation, start, subject) => {
  const tool = `git_${operation.replace('-', '_')}`;

  test('stops on a conflict, cannot be forgotten by accident, and is aborted or continued', async () => {
    const repo = diverged();
    const before = repo.head();
    repo.git('config', 'core.editor', 'false');
    const server = await serve(repo);
    expect(await server.refused(tool, { action: 'continue' })).toContain(`No ${operation} is in progress`);
    expect(await server.refused(tool)).toContain('is needed to start');
    expect(await server.refused(tool, start)).toContain(`Call ${tool} with action`);
    expect((await server.call('git_status')).structuredContent.operation).toBe(operation);
    expect(await server.ok(tool, { action: 'abort' })).toContain(
      `on branch 'main' at ${before.slice(0, 10)}`,
    );
    expect(repo.git('status', '--porcelain')).toBe('');

    await server.refused(tool, start);
    expect(await server.refused(tool, { action: 'continue' })).toContain('stopped on conflicts');
    repo.write({ 'a.txt': 'resolved\n' });
    await server.ok('git_add', { files: ['a.txt'] });
    for (const call of [
      ['git_reset'],
      ['git_stash'],
      ['git_checkout', { branch_name: 'topic' }],
      [tool, start],
    ]) {
      expect(await server.refused(...call)).toContain(`A ${operation} is in progress`);
    }
    await server.ok(tool, { action: 'continue' });
    expect(repo.git('log', '-1', '--format=%s')).toBe(subject);
    expect(repo.git('status', '--porcelain', '--branch')).toBe('## main');
  });
});

test('an abort asks before it discards a resolution', async () => {
  const repo = diverged();
  const server = await serve(repo, { elicit: () => ({ action: 'cancel' }) });
  await server.refused('git_merge', { revision: 'topic' });
  repo.write({ 'a.txt': 'half done\n' });
  expect(await server.refused('git_merge', { action: 'abort' })).toContain('without an answer');
  expect(repo.read('a.txt')).toBe('half done\n');
});

test('a merge fast-forwards, makes a commit or squashes, and a merge can be reverted', async () => {
  const repo = repository();
  const base = repo.head();
  const tip = repo.commit('Second', { 'b.txt': 'b\n' });
  const server = await serve(repo);
  const merge = (options) => {
    repo.git('reset', '--hard', base);
    return server.ok('git_merge', { revision: tip, ...options });
  };
  await merge();
  expect(repo.head()).toBe(tip);
  expect(await merge({ squash: true })).toContain('Nothing was committed');
  expect(repo.git('status', '--porcelain')).toBe('A  b.txt');
  await merge({ fast_forward: 'never', message: '--abort' });
  expect(repo.git('log', '-1', '--format=%s %P')).toBe(`--abort ${base} ${tip}`);
  await server.ok('git_revert', { revisions: ['HEAD'], mainline: 1 });
  expect(repo.has('b.txt')).toBe(false);
  expect(await server.refused('git_merge', { revision: 'nope' })).toContain('not something we can merge');
});

test('a cherry-pick of a range can skip a commit that has become empty', async () => {
  const repo = diverged();
  repo.git('checkout', 'topic');
  repo.commit('Next', { 'b.txt': 'b\n' });
  repo.git('checkout', 'main');
  const server = await serve(repo);
  await server.refused('git_cherry_pick', { revisions: ['main..topic'] });
  await server.ok('git_restore', { paths: ['a.txt'], side: 'ours', discard: true });
  await server.ok('git_add', { files: ['a.txt'] });
  expect(await server.refused('git_cherry_pick', { action: 'continue' })).toContain('"skip" drops it');
  await server.ok('git_cherry_pick', { action: 'skip' });
  expect(repo.git('log', '--format=%s')).toBe('Next\nMain\nFirst');
});
