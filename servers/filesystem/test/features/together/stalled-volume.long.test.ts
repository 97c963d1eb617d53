import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { IS_ROOT, start } from '../../setup.ts';

// A FUSE volume whose process is stopped behaves like a network drive that has gone away.
const canMount = IS_ROOT && existsSync('/dev/fuse') && spawnSync('bindfs', ['--version']).status === 0;

test('a stalled volume holds up only the calls that go to it', async ({ skip }) => {
  skip(!canMount, 'needs bindfs and the right to mount');
  const { ok, at } = await start({ 'drive/': '', 'local/f': 'here' });
  const fuse = spawn('bindfs', [
    '-f',
    '-o',
    'attr_timeout=0,entry_timeout=0',
    temporaryDirectory({ f: 'there' }),
    at('drive'),
  ]);
  let stalled = [];
  try {
    await expect.poll(() => existsSync(at('drive/f')), { timeout: 10_000 }).toBe(true);
    fuse.kill('SIGSTOP');
    stalled = [
      ...Array.from({ length: 50 }, (_, index) => ok('write_file', { path: `drive/${index}`, content: 'x' })),
      ok('read_text_file', { path: 'drive/f' }),
      ok('read_multiple_files', { paths: ['local/f', 'drive/f'] }),
      ok('list_directory', { path: 'drive' }),
      ok('search_files', { path: '.', pattern: 'f' }),
      ok('grep_files', { compact: false, path: '.', pattern: 'there' }),
    ];
    await ok('write_file', { path: 'local/g', content: 'new' });
    expect(await ok('read_text_file', { path: 'local/f' })).toBe('here');
    expect(await ok('list_directory', { path: 'local' })).toBe('[FILE] f\n[FILE] g');
    expect(await ok('grep_files', { compact: false, path: 'local', pattern: 'new' })).toContain('g:1:new');
    await ok('undo_change', { id: 'last' });
  } finally {
    fuse.kill('SIGCONT');
    await Promise.allSettled(stalled);
    spawnSync('umount', ['-l', at('drive')]);
    fuse.kill();
  }
  await Promise.all(stalled);
});
