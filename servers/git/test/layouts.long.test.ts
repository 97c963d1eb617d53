import { join } from 'node:path';
import { expect, test } from 'vitest';
import { at, diverged, repository, serve } from './repository.ts';

test('a changed submodule shows in the status when git would show it', async () => {
  const repo = repository();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', repository().path, 'lib');
  repo.commit('Add lib');
  const lib = at(join(repo.path, 'lib'));
  const server = await serve(repo);
  for (const change of [() => lib.write({ new: '' }), () => lib.git('add', '.'), () => lib.commit('New')]) {
    change();
    for (const ignore of ['none', 'untracked', 'dirty', 'all']) {
      repo.git('config', 'submodule.lib.ignore', ignore);
      const { clean } = (await server.call('git_status')).structuredContent;
      expect(clean, ignore).toBe(repo.git('status', '--porcelain') === '');
    }
  }
});

test('a shallow clone says why an old commit is missing', async () => {
  const server = await serve(diverged().clone('--depth=1'));
  expect(await server.refused('git_show', { revision: 'HEAD~1' })).toContain('shallow');
});
