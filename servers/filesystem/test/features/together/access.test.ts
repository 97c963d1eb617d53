import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { argsFor, expectNoWayToRead, expectNoWayToWrite } from '../../helpers/access.ts';
import { snapshotOf, start, startIn } from '../../setup.ts';

test('completion offers nothing outside', async () => {
  needs('symbolic links');
  const root = temporaryDirectory({ 'a/open': '', 'a2/s': 'secret' });
  symlinkSync('../a2', join(root, 'a/out'));
  const server = await startIn(join(root, 'a'));
  expect(await complete(server, 'out/')).toEqual([]);
  expect(await complete(server, join(root, '/'))).toEqual([join(root, 'a/')]);
});

const complete = async ({ client }, value) =>
  (
    await client.complete({
      ref: { type: 'ref/prompt', name: 'review_file' },
      argument: { name: 'path', value },
    })
  ).completion.values;

test('--deny hides and protects, also from acts on a parent or through a link', async () => {
  needs('symbolic links');
  const files = {
    open: 'needle',
    'd/.env': 'needle',
    'd/kept': '',
    'keys/x.pem': 'needle',
    'conf/private/k': 'needle',
    'other/private/k': '',
  };
  const server = await start(files, {
    args: ['.env*', '*.pem', 'conf/private'].flatMap((glob) => ['--deny', glob]),
  });
  symlinkSync('d/.env', server.at('alias'));
  const before = snapshotOf(server.root);
  for (const path of ['d/.env', 'd/.ENV', 'alias', 'keys/x.pem', 'conf/private/k'])
    await expectNoWayToRead(server, path, '--deny');
  await expectNoWayToWrite(server, 'd/.env', '--deny');
  for (const source of ['d', 'conf']) {
    for (const tool of ['move_file', 'copy_file']) await server.refused(tool, { source, destination: 'e' });
    await server.refused('delete_path', argsFor(source));
  }
  expect(await server.refused('copy_file', { source: 'other', destination: 'd/conf' })).toContain('--deny');
  expect(await server.ok('grep_files', { compact: false, path: '.', pattern: 'needle', mode: 'files' })).toBe(
    server.at('open'),
  );
  expect(await complete(server, 'd/')).toEqual(['d/kept']);
  const listed = [
    await server.ok('directory_tree', { path: '.' }),
    JSON.stringify(await server.client.listResources()),
  ];
  expect(listed.join()).not.toMatch(/\.env|\.pem/);
  expect(snapshotOf(server.root)).toEqual(before);
});
