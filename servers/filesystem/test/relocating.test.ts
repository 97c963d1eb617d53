import { chmodSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import {
  asOrdinaryUser,
  canBeOrdinary,
  directoryIn,
  hasOtherVolume,
  IS_ROOT,
  OTHER_VOLUME,
  snapshotOf,
  start,
  startIn,
} from './setup.ts';

const manyFiles = (directory, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${directory}/${index}`, `file ${index}`]));

async function until(condition) {
  while (!condition()) await sleep(0);
}

describe.runIf(hasOtherVolume && canBeOrdinary)('between volumes, as an ordinary user (needs two)', () => {
  function setUp(files, flags) {
    const [near, far] = [directoryIn(tmpdir()), directoryIn(OTHER_VOLUME)];
    writeFiles(far, files);
    return { near, far, ...asOrdinaryUser([far, near], flags) };
  }
  const isCopying = (directory) => readdirSync(directory).some((name) => name.endsWith('.incoming'));

  test("another server's write waits for a move of its directory", async () => {
    const { near, far, start } = setUp(manyFiles('p', 150));
    const [one, other] = [await start(), await start()];
    const moving = one.call('move_file', { source: 'p', destination: join(near, 'p') });
    await until(() => readdirSync(near).length > 0);
    const results = await Promise.all([
      moving,
      other.call('write_file', { path: 'p/new.txt', content: 'kept' }),
    ]);
    expect(results.filter(({ isError }) => isError)).toEqual([]);
    expect(snapshotOf(far)['p/new.txt']).toContain('kept');
  });

  test("another program's write during a move is kept", async () => {
    const { near, far, start } = setUp(manyFiles('p', 150));
    const moving = (await start()).call('move_file', { source: 'p', destination: join(near, 'p') });
    await until(() => readdirSync(near).length > 0);
    const wasInTime = isCopying(near);
    writeFiles(far, { 'p/new.txt': 'kept' });
    const { isError } = await moving;
    expect(snapshotOf(far)['p/new.txt']).toContain('kept');
    if (isError && wasInTime)
      expect([readdirSync(near), readdirSync(join(far, 'p')).length]).toEqual([[], 151]);
  });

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

  test('a copy that fails midway leaves nothing', async () => {
    const { far, start } = setUp({ 'p/a/f': 'f', 'p/z': 'z' });
    chmodSync(join(far, 'p/a'), 0o555);
    chmodSync(join(far, 'p/z'), 0);
    const { text } = await (await start()).call('copy_file', { source: 'p', destination: 'new/q' });
    expect([text.slice(0, 6), readdirSync(far)]).toEqual(['EACCES', ['p']]);
  });

  test("a tree with another user's directory is refused whole", async ({ skip }) => {
    skip(!IS_ROOT, 'needs root');
    const { far, near, start } = setUp({ 'p/a': 'a' });
    writeFiles(far, { 'p/theirs/f': 'f' });
    const before = snapshotOf(far);
    const server = await start();
    const calls = [
      server.call('delete_path', { path: 'p', recursive: true, irreversible: true }),
      server.call('move_file', { source: 'p', destination: join(near, 'p') }),
    ];
    for (const { text } of await Promise.all(calls)) expect(text).toContain('another user');
    expect([snapshotOf(far), snapshotOf(near)]).toEqual([before, {}]);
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

test('parallel appends keep their order', async () => {
  const { ok, read } = await start();
  const lines = Array.from({ length: 200 }, (_, index) => `${index}\n`);
  await Promise.all(lines.map((content) => ok('append_file', { path: 'f', content })));
  expect(read('f')).toBe(lines.join(''));
});
