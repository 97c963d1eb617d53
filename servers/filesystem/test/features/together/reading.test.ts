import { execFileSync } from 'node:child_process';
import { needs } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { start } from '../../setup.ts';

test('a FIFO is refused at once by every reader and writer', async () => {
  needs('POSIX programs');
  const { at, ok, refused, client } = await start({ a: 'needle' });
  execFileSync('mkfifo', [at('pipe')]);
  const calls = {
    read_text_file: {},
    read_media_file: {},
    grep_files: { pattern: 'x' },
    write_file: { content: 'x' },
    append_file: { content: 'x' },
    edit_file: { edits: [] },
  };
  for (const [tool, args] of Object.entries(calls)) {
    expect(await refused(tool, { path: 'pipe', ...args })).toContain('not a regular file');
  }
  await refused('copy_file', { source: 'pipe', destination: 'copy' });
  await expect(client.readResource({ uri: `file://${at('pipe')}` })).rejects.toThrow('not a regular file');
  expect(await ok('grep_files', { compact: false, path: '.', pattern: 'needle' })).toContain('needle');
});
