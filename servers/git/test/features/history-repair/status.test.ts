import { expect, test } from 'vitest';
import { diverged, serve } from '../../repository.ts';

test('gives the branch, upstream, conflicts and operation as fields', async () => {
  const repo = diverged().clone();
  repo.commit('Local', { 'b.txt': 'b\n' });
  expect(() => repo.git('merge', 'origin/topic')).toThrow();
  repo.git('mv', 'b.txt', 'c.txt');
  repo.write({ 'c.txt': 'c\n', 'd.txt': '' });
  const { structuredContent, text } = await (await serve(repo)).call('git_status');
  expect(structuredContent).toEqual({
    branch: 'main',
    commit: repo.head(),
    detached: false,
    upstream: 'origin/main',
    ahead: 1,
    behind: 0,
    operation: 'merge',
    clean: false,
    staged: [{ path: 'c.txt', change: 'renamed', from: 'b.txt' }],
    conflicts: [{ path: 'a.txt', change: 'both modified' }],
    unstaged: [{ path: 'c.txt', change: 'modified' }],
    untracked: ['d.txt'],
  });
  expect(text).toContain('A merge is in progress. Call git_merge');
  expect(text).toContain('Unmerged paths:\n\tboth modified:   a.txt');
});
