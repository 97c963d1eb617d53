import { expect, test } from 'vitest';
import { snapshotOf, start } from '../../setup.ts';

const filesIn = (fs) =>
  Object.entries(snapshotOf(fs.root))
    .filter(([, kind]) => kind !== 'directory')
    .map(([name]) => name)
    .sort();
const named = (...names) => Object.fromEntries(names.map((name) => [name, name]));

test('globs sort a folder in one call, each entry by the first that matches it', async () => {
  const fs = await start(
    named('d/a.pdf', 'd/b.PDF', 'd/c.jpg', 'd/[1].txt', 'd/1.txt', 'd/.hidden', 'd/Papers/old.pdf'),
  );
  const moves = [
    ['d/[1].txt', 'one.txt'],
    ['d/*.pdf', 'd/Papers'],
    ['d/*.{jpg,png}', 'd/Photos/'],
    ['d/*.mp3', 'd/Music'],
    ['d/*', 'd/Other'],
  ].map(([source, destination]) => ({ source, destination }));
  const before = filesIn(fs);
  expect(await fs.ok('move_files', { moves, dryRun: true })).toContain('c.jpg -> d');
  expect(filesIn(fs)).toEqual(before);
  expect(await fs.said('move_files', { moves })).toMatch(/moved 5 .*misses 1 name \(b.PDF\).*mp3 matches 0/s);
  expect(filesIn(fs)).toEqual([
    'd/.hidden',
    'd/Other/1.txt',
    'd/Other/b.PDF',
    'd/Papers/a.pdf',
    'd/Papers/old.pdf',
    'd/Photos/c.jpg',
    'one.txt',
  ]);
});

test('a clash, or no match at all, moves nothing, and what is denied stays', async () => {
  const fs = await start(named('a/x.pdf', 'a/b/x.pdf', 'a/y.pdf', 'a/z.key'), { args: ['--deny', '*.key'] });
  const move = (source) => ({ moves: [{ source, destination: 'all' }] });
  const before = filesIn(fs);
  await fs.refused('move_files', move('a/**/*.pdf'));
  expect(await fs.refused('move_files', move('a/*.doc'))).toContain('Nothing was moved');
  expect(await fs.refused('move_files', move('../*'))).toContain('Access denied');
  expect(filesIn(fs)).toEqual(before);
  await fs.ok('move_files', move('a/*.*'));
  expect(filesIn(fs)).toEqual(['a/b/x.pdf', 'a/z.key', 'all/x.pdf', 'all/y.pdf']);
});

test('brackets in the names of folders are no part of the glob', async () => {
  const fs = await start(named('Box (Work)/[old]/a.pdf', 'Box (Work)/o/b.pdf'));
  await fs.ok('move_files', { moves: [{ source: fs.at('Box (Work)/[old]/*.pdf'), destination: 'all' }] });
  expect(filesIn(fs)).toEqual(['Box (Work)/o/b.pdf', 'all/a.pdf']);
});
