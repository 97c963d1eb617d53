import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LAST, plant } from '../../helpers/undo.ts';
import { emptyRepository, repository, serve } from '../../repository.ts';
import { stateOf } from '../../state.ts';

test('the first commit can be undone, and a file too large to save is not discarded', async () => {
  const repo = emptyRepository();
  repo.write({ big: 'small' });
  repo.git('add', '.');
  const server = await serve(repo);
  const before = stateOf(repo);
  await server.ok('git_commit', { message: 'First' });
  await server.ok(...LAST);
  expect(stateOf(repo)).toEqual(before);
  repo.commit('Again');
  truncateSync(join(repo.path, 'big'), 2 ** 28 + 1);
  expect(await server.refused('git_reset', { mode: 'hard' })).toContain('256 MiB');
});

test('a step in the first format is undone, and one in a later format is refused', async () => {
  const repo = emptyRepository();
  const date = { GIT_AUTHOR_DATE: '1700000000 +0000', GIT_COMMITTER_DATE: '1700000000 +0000' };
  repo.commit('First', { 'a.txt': 'one\n' }, date);
  for (const input of ['staged\n', 'edited\n']) repo.run(['hash-object', '-w', '--stdin'], { input });
  const fixture = readFileSync(new URL('fixtures/undo-step-1.txt', import.meta.url), 'utf8');
  plant(repo, 0, fixture);
  const server = await serve(repo);
  await server.ok(...LAST);
  expect([repo.git('show', ':a.txt'), repo.read('a.txt')]).toEqual(['staged', 'edited\n']);
  plant(repo, 0, fixture.replace('"version":1', '"version":2'));
  expect(await server.refused(...LAST)).toContain('newer version');
});

test('staging an empty file that was only intended is undone', async () => {
  const repo = repository();
  repo.write({ empty: '' });
  repo.git('add', '--intent-to-add', 'empty');
  const server = await serve(repo);
  await server.ok('git_add', { files: ['empty'] });
  await server.ok(...LAST);
  expect(repo.git('status', '--porcelain')).toBe(' A empty');
});
