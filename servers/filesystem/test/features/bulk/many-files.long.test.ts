import { linkSync, readdirSync, symlinkSync, watch, writeFileSync } from 'node:fs';
import { needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { snapshotOf, start, startIn } from '../../setup.ts';

const rename = { path: '.', pattern: 'old', replacement: 'new' };
const crowd = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`d${n % 7}/${n}.txt`, `old ${n}\n`]));

describe('replace_in_files', () => {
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
