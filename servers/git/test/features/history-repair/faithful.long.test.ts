import { describe, expect, test } from 'vitest';
import { diverged, serve } from '../../repository.ts';

// Results mean what the user's own git would mean.

describe.each([undefined, 'scissors'])('with commit.cleanup %s', (cleanup) => {
  const message = '#12 Fix totals\n\nRounded twice.\n# Not a comment';
  test.each([
    ['git_rebase', { upstream: 'topic' }],
    ['git_cherry_pick', { revisions: ['topic'] }],
    ['git_merge', { revision: 'topic', message }],
  ])('continuing %s keeps a message that starts with #', async (tool, start) => {
    const repo = diverged();
    for (const branch of ['topic', 'main']) {
      repo.git('checkout', branch);
      repo.git('commit', '--amend', '-m', message);
    }
    if (cleanup) repo.git('config', 'commit.cleanup', cleanup);
    const server = await serve(repo);
    await server.refused(tool, start);
    expect(repo.read('.git/MERGE_MSG')).toContain('\n# Conflicts:');
    repo.write({ 'a.txt': 'resolved\n' });
    repo.git('add', '.');
    await server.ok(tool, { action: 'continue' });
    expect(repo.git('log', '-1', '--format=%B').trimEnd()).toBe(message);
  });
});

test('a conflict is shown as the file has it, and taking a side gets advice that works', async () => {
  const repo = diverged();
  repo.git('config', 'merge.conflictStyle', 'diff3');
  const server = await serve(repo);
  await server.refused('git_merge', { revision: 'topic' });
  expect((await server.ok('git_show_conflict', { path: 'a.txt' })).split('Lines 1 to 9:\n')[1]).toBe(
    repo.read('a.txt').trimEnd(),
  );
  expect(await server.refused('git_restore', { paths: ['a.txt'], side: 'theirs' })).not.toContain('stash');
  await server.ok('git_restore', { paths: ['a.txt'], side: 'theirs', discard: true });
  expect(repo.read('a.txt')).toBe('one\ntopic\nthree\n');
});
