import { join } from 'node:path';
import { needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskCredentials } from '../src/domain/git/failure.ts';
import { at, diverged, repository, serve } from './repository.ts';

test("nor one that a submodule's config or a partial clone's remote names", async () => {
  const tools = at(temporaryDirectory());
  const program = tools.script('program', `touch "${tools.path}/ran"; cat`);
  const repo = repository();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', repository().path, 'lib');
  repo.commit('Add lib');
  at(join(repo.path, 'lib')).git('config', 'filter.x.clean', program);
  repo.write({ 'lib/.gitattributes': '* filter=x\n', 'lib/a.txt': 'ONE\ntwo\nthree\n' });
  const server = await serve(repo);
  expect(await server.ok('git_status')).toContain('modified:   lib');
  await server.ok('git_diff_unstaged');

  const origin = diverged();
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const partial = origin.clone('--filter=blob:none', '--no-checkout');
  partial.git('config', 'remote.origin.uploadpack', program);
  expect(await (await serve(partial)).refused('git_show', { revision: 'HEAD' })).toContain('partial clone');
  expect(tools.has('ran')).toBe(false);
});

test('messages keep their letters whatever encodings the config names', async () => {
  const repo = diverged();
  repo.git('config', 'i18n.commitEncoding', 'ISO-8859-1');
  repo.run(['commit', '--allow-empty', '--file=-'], { input: Buffer.from('Déjà vu', 'latin1') });
  repo.git('config', 'i18n.logOutputEncoding', 'UTF-16');
  const server = await serve(repo);
  repo.write({ 'b.txt': '' });
  await server.ok('git_add', { files: ['.'] });
  const { content } = await server.call('git_commit', { message: 'Café 東京' });
  expect(content[1].text).toMatch(/\[main \w+\] Café 東京/);
  const { commits } = (await server.call('git_log', { max_count: 2 })).structuredContent;
  expect(commits.map(({ message }) => message)).toEqual(['Café 東京', 'Déjà vu']);
});

test('a missing or old git is named', async () => {
  needs('POSIX programs');
  const repo = repository();
  const bin = at(temporaryDirectory());
  const server = await serve(repo, { env: { PATH: bin.path } });
  expect(await server.refused('git_status')).toContain('git was not found');
  bin.script('git', 'echo git version 2.29.3');
  expect(await server.refused('git_status')).toContain('needs git 2.30 or later, and found 2.29');
});

test('credentials in a URL are masked, and the rest of it is kept', () => {
  const secret = fc.stringMatching(/^[A-Z][A-Z\d@:/%!$+=._-]{5,20}$/);
  const property = fc.property(secret, (password) => {
    expect(maskCredentials(`to 'https://ada:${password}@host/x.git' now`)).toBe(
      "to 'https://***@host/x.git' now",
    );
  });
  fc.assert(property, { seed: 5 });
  expect(maskCredentials('https://TOKEN@host/x?access_token=TOKEN')).toBe(
    'https://***@host/x?access_token=***',
  );
  for (const url of ['ssh://git@host/x', 'git@host:x', 'https://host:8443/@scope/x', 'file:///a@b']) {
    expect(maskCredentials(url)).toBe(url);
  }
});
