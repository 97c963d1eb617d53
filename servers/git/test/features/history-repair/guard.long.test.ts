import { expect, test } from 'vitest';
import { diverged, repository, serve } from '../../repository.ts';

const SECRET = 'KEY=the only copy\n';

test('nor does a revert, a stash, or a commit in the middle of a rebase; but a merge that leaves it alone works', async () => {
  const repo = repository({ 'a.txt': 'a\n', '.env': 'committed\n' });
  repo.git('branch', 'old');
  repo.write({ '.env': 'stashed\n' });
  repo.git('stash');
  repo.git('rm', '--cached', '.env');
  repo.write({ '.gitignore': '.env\n', '.env': SECRET });
  const server = await serve(repo);
  expect(await server.refused('git_stash')).toContain('ignored files');
  repo.commit('Untrack');
  repo.git('branch', '--force', 'old', repo.git('commit-tree', '-p', 'old', '-m', 'Old', 'old^{tree}'));
  for (const call of [
    ['git_revert', { revisions: ['HEAD'] }],
    ['git_stash', { action: 'pop' }],
    ['git_rebase', { steps: [{ commit: 'HEAD~1', action: 'reword', message: 'New' }] }],
  ]) {
    expect(await server.refused(...call)).toContain('ignored files');
  }
  await server.ok('git_merge', { revision: 'old' });
  expect(repo.read('.env')).toBe(SECRET);
});

test('a file that appears while a cherry-pick is stopped is kept when it goes on', async () => {
  const repo = diverged();
  repo.git('checkout', 'topic');
  repo.commit('Env', { '.env': 'committed\n' });
  repo.git('checkout', 'main');
  const server = await serve(repo);
  await server.refused('git_cherry_pick', { revisions: ['main..topic'] });
  repo.write({ '.git/info/exclude': '.env\n', '.env': SECRET, 'a.txt': 'resolved\n' });
  repo.git('add', 'a.txt');
  for (const action of ['continue', 'skip'])
    expect(await server.refused('git_cherry_pick', { action })).toContain('ignored files');
  await server.ok('git_cherry_pick', { action: 'abort' });
  expect(repo.read('.env')).toBe(SECRET);
});

test('a file that git moves into a renamed folder does not land on an ignored one', async () => {
  const repo = repository({ 'old/a': 'a\n' });
  repo.git('checkout', '-b', 'topic');
  repo.commit('Env', { 'old/.env': 'committed\n' });
  repo.git('checkout', 'main');
  repo.git('mv', 'old', 'new');
  repo.commit('Rename', { '.gitignore': '.env\n', 'new/.env': SECRET });
  expect(await (await serve(repo)).refused('git_merge', { revision: 'topic' })).toContain('\tnew/.env');
});
