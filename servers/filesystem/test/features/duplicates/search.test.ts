import { linkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { start } from '../../setup.ts';

test('files of the same content are grouped, in pages that add up', async () => {
  const long = 'x'.repeat(40_000);
  const contents = fc.sample(fc.constantFrom('a', 'b', 'ab', `${long}1`, `${long}2`, `1${long}`), {
    seed: 1,
    numRuns: 120,
  });
  const files = {
    ...Object.fromEntries(contents.map((text, at) => [`${at % 5}/${at}.txt`, text])),
    single: `${long}3`,
  };
  const fs = await start(files, { args: ['--max-result-chars', '1000'] });
  const pages = await fs.pages('search_files', { path: '.', duplicates: true });
  expect(pages.length).toBeGreaterThan(3);
  const groups = pages
    .join('\n')
    .replaceAll(/^.*, continued:\n/gm, '')
    .split(/^\d+ copies of .*\n/m)
    .slice(1);
  const expected = [...new Set(contents)].map((text) =>
    Object.keys(files)
      .filter((name) => files[name] === text)
      .map(fs.at)
      .sort(),
  );
  expect(groups.map((group) => group.trim().split('\n').sort()).sort()).toEqual(expected.sort());
});

test('empty files and hard links are no duplicates, and a pattern or an exclude narrows the search', async () => {
  const fs = await start({ a: '', b: '', c: 'c', 'd.jpg': 'dd', 'e.jpg': 'dd', 'f.txt': 'dd' });
  linkSync(fs.at('c'), fs.at('link'));
  const search = (more) => fs.said('search_files', { path: '.', duplicates: true, ...more });
  expect(await search()).toMatch(
    /^3 copies of 2 B:\n.*\n.*\n.*f.txt\nNot compared: 2 empty files, 1 hard link.$/,
  );
  expect(await search({ pattern: '*.jpg' })).toMatch(/^2 copies/);
  expect(await search({ excludePatterns: ['*.jpg'] })).toMatch(/^No duplicates among 5 files/);
  expect(await fs.refused('search_files', { path: '.' })).toContain('give a pattern');
});
