import {
  chmodSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hasOtherVolume, OTHER_VOLUME, snapshotOf, start, startIn } from '../../setup.ts';

describe('no update is lost', () => {
  test('a kill during a write leaves the old content or the new, and no lock', async () => {
    const root = temporaryDirectory({ old: 'old' });
    const env = { XDG_STATE_HOME: temporaryDirectory() };
    const content = 'x'.repeat(4_000_000);
    for (const [round, path] of ['old', 'new', 'old', 'new', 'old', 'new'].entries()) {
      const server = await startIn(root, { env, args: round < 4 ? [] : ['--no-undo'] });
      server.call('write_file', { path, content }).catch(() => {});
      while (
        !readdirSync(root).some((name) => name.endsWith('.tmp')) &&
        (statSync(server.at(path), { throwIfNoEntry: false })?.size ?? 0) <= 'old'.length
      )
        await sleep(0);
      await sleep(round);
      await server.process.stop('SIGKILL');
      const next = await startIn(root, { env });
      await next.ok('list_directory', { path: '.' });
      const left = existsSync(server.at(path)) ? server.read(path) : 'old';
      expect(left === 'old' || left === content).toBe(true);

      await next.ok('write_file', { path, content: 'old again' });
      expect(readdirSync(root).filter((name) => name.endsWith('.tmp'))).toEqual([]);
      rmSync(next.at('new'), { force: true });
      writeFileSync(next.at('old'), 'old');
    }
  });
});

describe('moving, copying and deleting', () => {
  const TREE = { 'd/a': 'a', 'd/sub/b': 'b', 'd/empty/': '' };

  test.runIf(hasOtherVolume)(
    'a tree moves between volumes, and is deleted and restored across them (needs two volumes)',
    async () => {
      const far = mkdtempSync(join(OTHER_VOLUME, 'plumbline-'));
      onTestFinished(() => rmSync(far, { recursive: true }));
      const { ok, at, root } = await start(TREE, { args: [far] });
      chmodSync(at('d/a'), 0o750);
      symlinkSync('sub/b', at('d/link'));
      const before = snapshotOf(root);
      await ok('move_file', { source: 'd', destination: join(far, 'd') });
      expect([snapshotOf(root), snapshotOf(far)]).toEqual([{}, before]);
      await ok('delete_path', { path: join(far, 'd'), recursive: true });
      await ok('undo_change', { id: 'last' });
      expect(snapshotOf(far)).toEqual(before);
    },
  );
});
