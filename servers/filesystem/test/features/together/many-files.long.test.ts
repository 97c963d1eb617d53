import { readdirSync, readFileSync, utimesSync, watch, writeFileSync } from 'node:fs';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { latin1, numbered, snapshotOf, start, startIn, utf16le } from '../../setup.ts';

const rename = { path: '.', pattern: 'old', replacement: 'new' };
const crowd = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`d${n % 7}/${n}.txt`, `old ${n}\n`]));

describe('replace_in_files', () => {
  test('keeps every other byte, counts for each file, and is one change', async () => {
    const files = (word) => ({
      'crlf.txt': `\ufeff${word}\r\nx ${word}\n${word}`,
      'latin.txt': latin1(`${word} caf\xe9 ${word}\n`),
      'deep/wide.txt': utf16le(`é ${word}\r\n`),
      '.gitignore': 'built\n',
      built: 'old',
      'data.bin': 'old\0',
      'secret.env': 'old',
    });
    const fs = await start(files('old'), { args: ['--deny', '*.env'] });
    const before = snapshotOf(fs.root);
    expect(await fs.ok('replace_in_files', { ...rename, dryRun: true })).toContain(
      'would replace 6 matches in 3 files',
    );
    expect(snapshotOf(fs.root)).toEqual(before);
    expect(await fs.ok('replace_in_files', rename)).toBe(
      'Replaced 6 matches in 3 files:\ncrlf.txt: 3\ndeep/wide.txt: 1\nlatin.txt: 2',
    );
    expect(snapshotOf(fs.root)).toEqual(snapshotOf(temporaryDirectory(files('new'))));
    await fs.ok('undo_change', { id: 'last' });
    expect(snapshotOf(fs.root)).toEqual(before);
  });

  test('one file that cannot take it stops all, and so does one that changed before the undo', async () => {
    const root = temporaryDirectory({
      'a.txt': 'old',
      'b.txt': 'old',
      'kept/c.txt': 'old',
      'z.dat': latin1('caf\xe9 old'),
    });
    const fs = await startIn(root, { args: ['--read-only-dir', `${root}/kept`] });
    const before = snapshotOf(root);
    expect(await fs.refused('replace_in_files', rename)).toContain('read-only');
    expect(
      await fs.refused('replace_in_files', { ...rename, replacement: '新', glob: '!kept/**' }),
    ).toContain('z.dat');
    expect(snapshotOf(root)).toEqual(before);
    await fs.ok('replace_in_files', { ...rename, glob: '[ab].txt' });
    writeFileSync(fs.at('b.txt'), 'mine');
    expect(await fs.refused('undo_change', { id: 'last' })).toContain('b.txt has changed since');
    expect(fs.read('a.txt')).toBe('new');
  });

  test('is rolled back by the next server after a kill', async () => {
    const env = { XDG_STATE_HOME: temporaryDirectory() };
    const fs = await start(crowd(400), { env });
    const before = snapshotOf(fs.root);
    const watcher = watch(fs.at('d1'), () => {
      watcher.close();
      fs.process.stop('SIGKILL');
    });
    await expect(fs.call('replace_in_files', rename)).rejects.toThrow();
    await fs.process.exited;
    expect(readFileSync(fs.at('d0/0.txt'), 'utf8')).toBe('new 0\n');
    const next = await startIn(fs.root, { env });
    await expect.poll(() => next.ok('undo_change', {}), { timeout: 90_000 }).toBe('No changes to undo');
    expect(snapshotOf(fs.root)).toEqual(before);
  });
});

test('move_files tidies a folder as one change, or not at all', async () => {
  const fs = await start(crowd(60));
  const before = snapshotOf(fs.root);
  const moves = Object.keys(crowd(60)).map((source, n) => ({
    source,
    destination: `sorted/${n % 2}/${n}.txt`,
  }));
  expect(await fs.ok('move_files', { moves, dryRun: true })).toContain('would move 60');
  for (const last of [
    { source: 'gone', destination: 'x' },
    { source: 'd0', destination: 'd1' },
  ])
    await fs.refused('move_files', { moves: [...moves, last] });
  await fs.refused('move_files', { moves: [moves[0], { ...moves[1], destination: moves[0].destination }] });
  expect(snapshotOf(fs.root)).toEqual(before);
  await fs.ok('move_files', { moves });
  expect(readdirSync(fs.at('sorted/1'))).toHaveLength(30);
  await fs.ok('undo_change', { id: 'last' });
  expect(snapshotOf(fs.root)).toEqual(before);
});

test('the short forms of trees, searches, reads and listings', async () => {
  const fs = await start({
    '.gitignore': 'built\n',
    'built/x': '',
    'src/a.ts': numbered(3),
    'src/lib/b.ts': numbered(1),
  });
  expect(await fs.ok('directory_tree', { path: '.', compact: true })).toBe(
    '.gitignore\nsrc/\n  a.ts\n  lib/\n    b.ts',
  );
  expect(await fs.ok('directory_tree', { path: '.', compact: true, depth: 1 })).toBe(
    '.gitignore\nsrc/ (2 omitted)',
  );
  expect(await fs.pages('grep_files', { path: '.', pattern: 'line', limit: 2 })).toEqual([
    'src/a.ts\n1:line 1\n2:line 2',
    'src/a.ts\n3:line 3\n\nsrc/lib/b.ts\n1:line 1',
  ]);
  expect(await fs.ok('read_text_file', { path: 'src/a.ts', tail: 2, lineNumbers: true })).toBe(
    '2\tline 2\n3\tline 3',
  );
  utimesSync(fs.at('src/a.ts'), 0, new Date('2020-02-03T04:05:06Z'));
  expect(await fs.ok('list_directory_with_sizes', { path: 'src', sortBy: 'date' })).toMatch(
    /^\[DIR\] lib .*\n\[FILE\] a.ts .* 2020-02-03T04:05Z\n/,
  );
});

test('several moves are one change: all or none, and one undo', async () => {
  const { ok, refused, root, at } = await start({ a: 'a', 'd/b': 'b', file: '' });
  const before = snapshotOf(root);
  const moves = (...pairs) => ({ moves: pairs.map(([source, destination]) => ({ source, destination })) });
  // The second fails only once the first has been made.
  expect(await refused('move_files', moves(['a', 'new/a'], ['d', 'file/d']))).toMatch(/EEXIST|ENOTDIR/);
  expect(await refused('move_files', moves(['d/b', 'x'], ['d', 'y']))).toContain('two steps');
  expect(snapshotOf(root)).toEqual(before);
  await ok('move_files', moves(['a', 'new/'], ['d', 'new/d']));
  expect(readdirSync(at('new'))).toEqual(['a', 'd']);
  await ok('undo_change', { id: 'last' });
  expect(snapshotOf(root)).toEqual(before);
});
