import { expect, test } from 'vitest';
import { diverged, numbered, repository, serve } from './repository.ts';

test('what a diff leaves out is said', async () => {
  const repo = repository();
  repo.write({ 'src/new.ts': 'new\n' });
  const server = await serve(repo);
  for (const path of ['src/new.ts', 'src'])
    expect(await server.ok('git_diff_unstaged', { paths: [path] })).toMatch(/Untracked.*src\/new\.ts/);
  expect(await server.ok('git_diff', { target: 'HEAD', paths: ['*.ts'] })).toContain('not patterns');
  repo.git('stash', '--include-untracked');
  const [, revision] = /untracked files.* revision (\w+)/.exec(
    await server.ok('git_show', { revision: 'stash@{0}' }),
  );
  expect(await server.ok('git_show', { revision })).toContain('+new');
});

test('the log comes in one line each, with stats, and for all branches', async () => {
  const repo = diverged();
  repo.git('mv', 'a.txt', 'b.txt');
  repo.commit('Two\nlines\n\nBody', { c: numbered(2) });
  const server = await serve(repo);
  const { text, structuredContent } = await server.call('git_log', { oneline: true });
  expect([text, structuredContent.oneline]).toEqual([repo.git('log', '--oneline'), text]);
  expect(await server.ok('git_log', { oneline: true, all: true })).toContain('(topic) Topic');
  const { commits } = (await server.call('git_log', { stat: true })).structuredContent;
  expect(commits.map(({ stat }) => stat.slice(0, -1))).toEqual([
    [' a.txt => b.txt | +0 -0', ' c | +2 -0'],
    [' a.txt | +1 -1'],
    [' a.txt | +3 -0'],
  ]);
});
