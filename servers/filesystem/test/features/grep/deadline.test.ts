import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { SEARCH_TIME_MS } from '../../../src/domain/walk/walk.ts';
import { BUFFER_BYTES, searchFiles } from '../../../src/features/grep/search-files.ts';

test('a job that is out of time searches one file and says where it stopped, so a slow disk still gives pages', async () => {
  const root = temporaryDirectory({ a: 'hit', b: 'hit', c: 'hit' });
  const search = (startedAt) =>
    searchFiles(
      {
        query: { pattern: 'hit', regex: false, ignoreCase: false, context: 0, mode: 'files' },
        paths: ['a', 'b', 'c'].map((name) => join(root, name)),
        afterLine: 0,
        maxChars: 1000,
        startedAt,
      },
      Buffer.alloc(BUFFER_BYTES),
    );
  const [late, inTime] = [await search(Date.now() - 2 * SEARCH_TIME_MS), await search(Date.now())];
  expect(late).toMatchObject({ files: [{ index: 0 }], stoppedAfter: { index: 0 } });
  expect([inTime.files.length, inTime.stoppedAfter]).toEqual([3, undefined]);
});
