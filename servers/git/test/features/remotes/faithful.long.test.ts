import { expect, test } from 'vitest';
import { REMOTE, serve, team } from '../../repository.ts';

test.each(['refs/heads/*:refs/for/*', 'HEAD:refs/for/main', '+main:refs/for/main'])(
  'a push follows %s',
  async (refspec) => {
    const { mine, remote } = team();
    const before = remote.head();
    mine.git('config', 'remote.origin.push', refspec);
    mine.commit('For review');
    expect(await (await serve(mine, REMOTE)).ok('git_push')).toContain('refs/for/main on origin');
    expect([remote.head(), remote.git('rev-parse', 'refs/for/main')]).toEqual([before, mine.head()]);
  },
);

test('a branch made from origin/main tracks its own name once pushed, and a rejected amend gets advice that works', async () => {
  const { mine, remote } = team();
  const server = await serve(mine, REMOTE);
  await server.ok('git_checkout', { branch_name: 'fix', create: true, base_branch: 'origin/main' });
  mine.commit('Fix', { b: '' });
  await server.ok('git_push');
  expect(mine.git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/fix');
  await server.ok('git_commit', { amend: true, message: 'Better' });
  expect(await server.refused('git_push')).toMatch(/pass "force_with_lease": true\.$/);
  await server.ok('git_push', { force_with_lease: true });
  expect(remote.git('rev-parse', 'fix')).toBe(mine.head());
});

test('a pull with rebase does not replay commits that the remote dropped', async () => {
  const { mine, theirs } = team();
  theirs.commit('Dropped', { dropped: '' });
  theirs.git('push');
  mine.git('pull', '--ff-only');
  mine.commit('Mine', { mine: '' });
  theirs.git('reset', '--hard', 'HEAD~1');
  theirs.commit('Instead', { instead: '' });
  theirs.git('push', '--force');
  await (await serve(mine, REMOTE)).ok('git_pull', { mode: 'rebase' });
  expect(mine.git('log', '--format=%s')).toBe('Mine\nInstead\nFirst');
});
