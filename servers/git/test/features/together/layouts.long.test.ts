import { expect, test } from 'vitest';
import { emptyRepository, serve } from '../../repository.ts';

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
