import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { withSlashes } from '@plumbline-mcp/kit';
import { describe, expect, test } from 'vitest';
import { start } from './setup.ts';

const PROJECT = {
  'q.py': '',
  'src/deep/q.py': '',
  'src/.env': '',
  'src/[id].ts': '',
  'src/cafe\u0301': '',
  'src/node_modules/m/x.py': '',
};
const many = (count, name) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [name(index), 'x']));
const below = (root, text) =>
  text === 'No matches found' ? [] : withSlashes(text.replaceAll(join(root, '/'), '')).split('\n');

describe('search_files', () => {
  test('matches as people expect', async () => {
    const { ok, root } = await start(PROJECT);
    const search = async (pattern, ...excludePatterns) =>
      below(root, await ok('search_files', { path: '.', pattern, excludePatterns }));
    expect(await search('*.py', 'node_modules')).toEqual(['q.py', 'src/deep/q.py']);
    expect(await search('q.py')).toEqual(['q.py', 'src/deep/q.py']);
    expect(await search('./*.py')).toEqual(['q.py']);
    expect(await search('src/**/*.py', '**/node_modules/**')).toEqual(['src/deep/q.py']);
    expect(await search(`${root}/src/*/q.py`)).toEqual(['src/deep/q.py']);
    expect(await search('*.{env,ts}')).toEqual(['src/.env', 'src/[id].ts']);
    expect(await search('[id].ts')).toEqual(['src/[id].ts']);
    expect(await search('caf\u00e9')).toEqual(['src/cafe\u0301']);
    expect(await search('deep/')).toEqual(['src/deep']);
    expect(await search('Q.PY')).toEqual([]);
  });

  test('a glob that runs away is stopped, and the server lives', async () => {
    const { ok, refused } = await start({ ['a'.repeat(200)]: '' });
    expect(await refused('search_files', { path: '.', pattern: `${'*a'.repeat(20)}b` })).toContain(
      'fewer wildcards',
    );
    expect(await ok('list_directory', { path: '.' })).toContain('aaa');
  });
});

test('a cursor resumes by name, so changes between pages repeat and skip nothing', async () => {
  const server = await start(
    many(100, (index) => `f${100 + index}`),
    { args: ['--max-result-chars', '1000'] },
  );
  const first = await server.call('list_directory', { path: '.' });
  const last = Number(/f(\d+)\n\[Partial/.exec(first.text)[1]);
  for (const gone of ['f100', `f${last}`]) rmSync(server.at(gone));
  const cursor = first.structuredContent.nextCursor;
  expect(await server.ok('list_directory', { path: '.', cursor })).toMatch(
    new RegExp(`^\\[FILE\\] f${last + 1}\n`),
  );
});

describe('directory_tree', () => {
  test('stops at a depth, and counts what is below', async () => {
    const server = await start(PROJECT);
    const { text, content } = await server.call('directory_tree', { path: '.', depth: 1 });
    expect(JSON.parse(text)).toEqual([
      { name: 'q.py', type: 'file' },
      { name: 'src', type: 'directory', children: [], omitted: 5 },
    ]);
    expect(content[1].text).toContain('1 directory has entries left out');
  });

  test.each([1000, 5000, 60_000])(
    'fills a budget of %i breadth first, and accounts for every entry',
    async (limit) => {
      const files = many(3000, (index) => `d${index % 5}/e${index % 50}/f${index}`);
      const server = await start(files, { args: ['--max-result-chars', String(limit)] });
      const { text, content, structuredContent } = await server.call('directory_tree', { path: '.' });
      expect(text.length + content[1].text.length).toBeLessThanOrEqual(limit);
      expect(text.length).toBeGreaterThan(limit * 0.35);
      expect(structuredContent).toEqual({ content: text, notice: expect.stringContaining('Partial result') });
      const top = JSON.parse(text);
      if (limit > 1000) expect(top).toHaveLength(5);
      for (const { children, omitted = 0 } of top) {
        expect(children.length + omitted).toBe(10);
        for (const child of children) expect(child.children.length + (child.omitted ?? 0)).toBe(60);
      }
    },
  );
});
