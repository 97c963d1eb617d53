import { expect, test } from 'vitest';
import { diverged, numbered, repository, serve } from '../../repository.ts';

test('a commit with a wrong date hides no other, and a shallow clone says so', async () => {
  const repo = repository();
  repo.commit('Old', { 'a.txt': 'old\n' }, { GIT_COMMITTER_DATE: '2001-01-01T00:00:00Z' });
  repo.commit('Last', { 'a.txt': 'last\n' });
  const server = await serve(repo);
  for (const query of [{ start_timestamp: '2020-01-01' }, { start_timestamp: 'yesterday', path: 'a.txt' }]) {
    expect((await server.ok('git_log', query)).match(/(?<=Message: ).*/g)).toEqual(['Last', 'First']);
  }
  const shallow = await serve(repo.clone('--depth=1'));
  for (const call of [
    ['git_blame', { path: 'a.txt' }],
    ['git_log', { changed_text: 'last' }],
    ['git_show', { revision: 'HEAD' }],
  ]) {
    expect(await shallow.ok(...call)).toContain('clone is shallow');
    expect(await server.ok(...call)).not.toContain('shallow');
  }
});

test('git_grep searches a revision, as text or as a pattern, and pages', async () => {
  const repo = diverged();
  repo.commit('More', {
    many: numbered(300),
    long: `${'x'.repeat(900)}needle`,
    price: Buffer.from('\x80 5.9 (É)\n', 'latin1'),
    u: 'Été\n',
  });
  const server = await serve(repo, { args: ['--max-result-chars', '1000'] });
  expect(await server.ok('git_grep', { pattern: 'topic', revision: 'topic' })).toBe('a.txt:2:topic');
  expect(await server.ok('git_grep', { pattern: 'topic' })).toContain('No text file');
  expect(await server.ok('git_grep', { pattern: '5.9 (' })).toBe('price:1:€ 5.9 (É)');
  expect(await server.ok('git_grep', { pattern: 'éTÉ', ignore_case: true })).toBe('u:1:Été');
  expect(await server.ok('git_grep', { pattern: 'needle' })).toMatch(/^long:1:…x+needle$/);
  const pages = await server.pages('git_grep', { pattern: '^line [0-9]+$', regex: true, paths: ['many'] });
  expect(pages.flatMap(({ body }) => body.split('\n'))).toHaveLength(300);
});
