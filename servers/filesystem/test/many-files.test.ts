import { linkSync, readdirSync, readFileSync, symlinkSync, utimesSync, watch, writeFileSync } from 'node:fs';
import { needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { latin1, numbered, snapshotOf, start, startIn, utf16le } from './setup.ts';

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

  test('matches and expands as asked', async () => {
    const fs = await start();
    for (const [text, given, expected] of [
      ['a.b axb', { pattern: 'a.b', replacement: '$& $1 \\n' }, '$& $1 \\n axb'],
      [
        'id ids éid id_ (id)',
        { pattern: 'id', replacement: 'key', wholeWord: true },
        'key ids éid id_ (key)',
      ],
      ['кот котик Кот', { pattern: 'кот', replacement: 'x', wholeWord: true, ignoreCase: true }, 'x котик x'],
      [
        'f(a, b) f(c, d)',
        { pattern: 'f\\((\\w), (?<y>\\w)\\)', replacement: 'g($<y>, $1)$$', regex: true },
        'g(b, a)$ g(d, c)$',
      ],
      ['a  \r\n\r\nb \r\n', { pattern: '\\s+$', replacement: '', regex: true }, 'a\r\n\r\nb\r\n'],
      ['a\nb\n', { pattern: '^', replacement: '# ', regex: true }, '# a\n# b\n'],
      ['a\r\nb\r\na\r\n', { pattern: 'a\nb', replacement: 'b\nc\nd' }, 'b\r\nc\r\nd\r\na\r\n'],
      ['foobar foo', { pattern: 'foo|foobar', replacement: 'x', regex: true, wholeWord: true }, 'x x'],
    ]) {
      writeFileSync(fs.at('a'), text);
      await fs.ok('replace_in_files', { path: 'a', ...given });
      expect(fs.read('a'), given.pattern).toBe(expected);
    }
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

  test('follows no link, and changes a hard-linked file once', async () => {
    needs('symbolic links');
    const outside = temporaryDirectory({ 'a.txt': 'old' });
    const fs = await start({ 'a.txt': 'old' });
    symlinkSync(outside, fs.at('out'), 'junction');
    linkSync(fs.at('a.txt'), fs.at('b.txt'));
    await fs.ok('replace_in_files', { ...rename, replacement: 'older' });
    expect(['a.txt', 'b.txt', 'out/a.txt'].map(fs.read)).toEqual(['older', 'older', 'old']);
  });

  /** Runs `action` as soon as the first file is being written. */
  function onFirstWrite(fs, action) {
    const watcher = watch(fs.at('d0'), () => {
      watcher.close();
      action();
    });
  }

  test('is rolled back if another program saves a file meanwhile', async () => {
    const fs = await start({ ...crowd(400), 'z.txt': 'old' });
    onFirstWrite(fs, () => writeFileSync(fs.at('z.txt'), 'mine, old'));
    expect(await fs.refused('replace_in_files', rename)).toContain('z.txt');
    expect(snapshotOf(fs.root)).toEqual(
      snapshotOf(temporaryDirectory({ ...crowd(400), 'z.txt': 'mine, old' })),
    );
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
  expect(await fs.ok('directory_tree', { path: '.' })).toBe('.gitignore\nsrc/\n  a.ts\n  lib/\n    b.ts');
  expect(await fs.ok('directory_tree', { path: '.', depth: 1 })).toBe('.gitignore\nsrc/ (2 omitted)');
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

test('a call that comes while a killed move of many files is taken back sees none of it', async () => {
  const names = Array.from({ length: 1000 }, (_, index) => `f${index}`);
  const env = { XDG_STATE_HOME: temporaryDirectory() };
  const first = await start(
    { 'to/': '', ...Object.fromEntries(names.map((name) => [`from/${name}`, ''])) },
    { env },
  );
  const second = await startIn(first.root, { env });
  await second.ok('list_directory', { path: 'to' });
  const moves = names.map((name) => ({ source: `from/${name}`, destination: `to/${name}` }));
  first.call('move_files', { moves }).catch(() => {});
  await expect
    .poll(() => readdirSync(first.at('to')).length, { interval: 1, timeout: 60_000 })
    .toBeGreaterThan(50);
  await first.process.stop('SIGKILL');
  const listing = await second.ok('list_directory', { path: 'to' });
  expect([0, 1000]).toContain(listing.match(/FILE/g)?.length ?? 0);
});
