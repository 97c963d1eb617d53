import { chmodSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { manyFiles, setUp, until } from '../../helpers/relocating.ts';
import { canBeOrdinary, hasOtherVolume, snapshotOf, start, startIn } from '../../setup.ts';

describe.runIf(hasOtherVolume && canBeOrdinary)('between volumes, as an ordinary user (needs two)', () => {
  test('read-only directories are deleted, restored and pruned', async () => {
    const trees = Array.from({ length: 14 }, (_, index) => `t${index}`);
    const files = Object.fromEntries(trees.map((tree) => [`${tree}/fixed/f`, 'x'.repeat(100_000)]));
    const { far, start, journal } = setUp(files, ['--undo-megabytes', '1']);
    for (const tree of trees) for (const path of [`${tree}/fixed`, tree]) chmodSync(join(far, path), 0o555);
    const last = snapshotOf(join(far, 't13'));
    const server = await start();
    for (const path of trees)
      expect((await server.call('delete_path', { path, recursive: true })).isError).toBeFalsy();
    expect(readdirSync(far)).toEqual([]);
    expect(Object.values(snapshotOf(journal)).join('').length).toBeLessThan(2 ** 20);
    await server.call('undo_change', { id: 'last' });
    expect(snapshotOf(join(far, 't13'))).toEqual(last);
  });

  test.each(['.incoming', '.outgoing'])(
    'a delete killed while %s exists is whole or not at all',
    async (suffix) => {
      const { far, start, journal } = setUp(manyFiles('p', 200));
      const before = snapshotOf(far);
      const first = await start();
      let isOver = false;
      first
        .call('delete_path', { path: 'p', recursive: true })
        .catch(() => {})
        .finally(() => {
          isOver = true;
        });
      const names = () => [far, journal].filter(existsSync).flatMap((directory) => readdirSync(directory));
      await until(() => isOver || names().some((name) => name.endsWith(suffix)));
      await first.process.stop('SIGKILL');
      await (await start()).call('undo_change', { id: 'last' });
      await expect.poll(() => snapshotOf(far), { timeout: 20_000 }).toEqual(before);
      // Only the record of the undo may be left.
      expect(Object.keys(snapshotOf(journal)).filter((name) => !/^[\w-]+\.json$/.test(name))).toEqual([
        'pending',
      ]);
    },
  );
});

test('undo does not carry a file out of --deny, or into it', async () => {
  const { ok, refused, at } = await start({ 'draft/a': 'a' }, { args: ['--deny', 'config/secrets.json'] });
  await ok('move_file', { source: 'draft', destination: 'config' });
  writeFileSync(at('config/secrets.json'), 'secret');
  expect(await refused('undo_change', { id: 'last' })).toContain('--deny');
  expect(existsSync(at('draft'))).toBe(false);
});

test("a server with a small journal does not prune another's changes", async () => {
  const env = { XDG_STATE_HOME: temporaryDirectory() };
  const first = await start({ big: 'x'.repeat(5_000_000), f: 'old' }, { env });
  await first.ok('delete_path', { path: 'big' });
  const second = await startIn(first.root, { env, args: ['--undo-megabytes', '4'] });
  await second.ok('write_file', { path: 'f', content: 'new' });
  await first.ok('undo_change', { id: 'last', path: 'big' });
  expect(first.read('big')).toHaveLength(5_000_000);
});

test('a copy of a repository is undone', async () => {
  const { ok, root } = await start({ 'repo/.git/HEAD': 'ref' });
  await ok('copy_file', { source: 'repo', destination: 'copy' });
  await ok('undo_change', { id: 'last' });
  expect(readdirSync(root)).toEqual(['repo']);
});

test('a new spelling of a name is undone', async () => {
  const { ok, root } = await start({ 'cafe\u0301': '' });
  await ok('move_file', { source: 'cafe\u0301', destination: 'caf\u00e9' });
  await ok('undo_change', { id: 'last' });
  expect(readdirSync(root)).toEqual(['cafe\u0301']);
});
