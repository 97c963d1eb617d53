import { expect, test } from 'vitest';
import { repository, serve } from '../../repository.ts';

test.each(['legacy', 'modern'])('a command that would change an active hook asks first (%s)', async (era) => {
  const repo = repository({ 'hooks/pre-push': 'old' });
  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.commit('Hook', { 'hooks/pre-push': 'new' });
  repo.git('checkout', '--quiet', 'main');
  repo.git('config', 'core.hooksPath', 'hooks');
  const unasked = await serve(repo, { era });
  for (const [tool, args] of [
    ['git_checkout', { branch_name: 'topic' }],
    ['git_merge', { revision: 'topic' }],
    ['git_restore', { paths: ['.'], source: 'topic' }],
  ])
    expect(await unasked.refused(tool, args)).toContain('--allow-startup-files');
  expect(repo.read('hooks/pre-push')).toBe('old');
  const asked = await serve(repo, { era, elicit: () => ({ action: 'accept', content: {} }) });
  await asked.ok('git_checkout', { branch_name: 'topic' });
  expect(repo.read('hooks/pre-push')).toBe('new');
});
