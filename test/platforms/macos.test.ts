// The filesystem server's branches for macOS, on the stand-in of as-macos.cjs.
import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { beforeEach, expect, test } from 'vitest';
import { start, startIn } from '../../servers/filesystem/test/setup.ts';
import { AS_MACOS } from './stand-in.ts';

beforeEach(() => needs('Linux'));

test('writes leave no lock files behind', async () => {
  const locks = () => readdirSync('/tmp').filter((name) => name.startsWith('plumbline-mcp-'));
  const before = locks();
  const fs = await start({}, { env: AS_MACOS });
  await Promise.all(
    Array.from({ length: 25 }, (_, index) => fs.ok('write_file', { path: `d/${index}`, content: 'x' })),
  );
  await fs.ok('move_file', { source: 'd', destination: 'e' });
  await fs.process.stop();
  expect(before).toEqual(expect.arrayContaining(locks()));
});

test('a folder that macOS keeps from the app names the privacy setting', async () => {
  const root = temporaryDirectory({ 'Documents/a': '' });
  const fs = await startIn(root, { env: { ...AS_MACOS, PRIVATE_FOLDER: join(root, 'Documents') } });
  expect(await fs.refused('list_directory', { path: 'Documents' })).toContain(
    'Privacy & Security, Files and Folders',
  );
});

test('a search passes over files that are only in the cloud, and says so', async () => {
  const cloud = 'Library/Mobile Documents';
  const fs = await start(
    { [`${cloud}/here`]: 'needle', [`${cloud}/away`]: '', [`${cloud}/empty`]: '' },
    { env: AS_MACOS },
  );
  // Like a file that is not downloaded, a sparse one has a size and no blocks.
  truncateSync(fs.at(`${cloud}/away`), 5000);
  const notice = `Skipped 1 cloud file (${cloud}/away)`;
  const found = await fs.said('grep_files', { path: '.', pattern: 'needle' });
  expect([found.includes('here'), found.includes(notice)], found).toEqual([true, true]);
  expect(await fs.said('replace_in_files', { path: '.', pattern: 'needle', replacement: 'pin' })).toContain(
    notice,
  );
  expect(await fs.said('grep_files', { path: `${cloud}/away`, pattern: 'needle' })).not.toContain(
    'cloud file',
  );
});
