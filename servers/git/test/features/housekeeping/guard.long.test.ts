import { expect, test } from 'vitest';
import { repository, serve } from '../../repository.ts';

test('where case is ignored, a name in the wrong case is refused with the exact one', async () => {
  const repo = repository({ 'Src/Main.ts': '' });
  repo.git('config', 'core.ignorecase', 'true');
  const server = await serve(repo);
  for (const tool of ['git_checkout', 'git_delete_branch', 'git_create_branch']) {
    expect(await server.refused(tool, { branch_name: 'MAIN' })).toContain("from 'main'");
  }
  expect(await server.refused('git_add', { files: ['src/main.ts'] })).toContain("from 'Src/Main.ts'");
  expect(await server.refused('git_reset', { paths: ['src'] })).toContain("from 'Src'");
  await server.ok('git_add', { files: ['Src'] });
});
