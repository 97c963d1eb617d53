import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { manyFiles, setUp, until } from './helpers/relocating.ts';
import { canBeOrdinary, hasOtherVolume, IS_ROOT, snapshotOf, start } from './setup.ts';

describe.runIf(hasOtherVolume && canBeOrdinary)('between volumes, as an ordinary user (needs two)', () => {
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
});

test('parallel appends keep their order', async () => {
  const { ok, read } = await start();
  const lines = Array.from({ length: 200 }, (_, index) => `${index}\n`);
  await Promise.all(lines.map((content) => ok('append_file', { path: 'f', content })));
  expect(read('f')).toBe(lines.join(''));
});
