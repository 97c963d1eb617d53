import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { connect, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { BUNDLE, numbered, PNG, snapshotOf } from './setup.ts';

const OFFICIAL = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/server-filesystem/dist/index.js',
);

const FILES = {
  'a.txt': numbered(40),
  'B.md': 'no final newline',
  'd/e/f.ts': 'x'.repeat(1536),
  'd/p.png': PNG,
  'empty/': '',
};
const edit = (path, ...pairs) => ({ path, edits: pairs.map(([oldText, newText]) => ({ oldText, newText })) });

const CALLS = [
  ['read_text_file', { path: 'a.txt' }],
  ['read_file', { path: 'a.txt', head: 2 }],
  ['read_text_file', { path: 'B.md', tail: 1 }],
  ['read_media_file', { path: 'd/p.png' }],
  ['read_media_file', { path: 'B.md' }],
  ['read_multiple_files', { paths: ['B.md', 'a.txt'] }],
  ['list_directory', { path: '.' }],
  ['list_directory', { path: 'empty' }],
  ['list_directory_with_sizes', { path: '.' }],
  ['list_directory_with_sizes', { path: 'd/e', sortBy: 'size' }],
  ['list_directory_with_sizes', { path: 'empty' }],
  ['directory_tree', { path: '.' }],
  ['directory_tree', { path: '.', excludePatterns: ['e', '**/*.png'] }],
  ['search_files', { path: '.', pattern: '**/*.{ts,md}' }],
  ['search_files', { path: '.', pattern: '**/*', excludePatterns: ['d/e'] }],
  ['search_files', { path: '.', pattern: 'nothing' }],
  ['list_allowed_directories', {}],
  ['edit_file', { ...edit('a.txt', ['line 20\n', '']), dryRun: true }],
  [
    'edit_file',
    edit(
      'a.txt',
      ['line 1\n', 'first\nsecond\n'],
      ['line 9\n', 'nine\n'],
      ['line 30', 'thirty'],
      ['line 40\n', 'end'],
    ),
  ],
  ['edit_file', edit('B.md', ['no final', 'a\nfinal'])],
  ['write_file', { path: 'new.txt', content: 'a\r\nb' }],
  ['create_directory', { path: 'x/y' }],
  ['create_directory', { path: 'x/y' }],
  ['move_file', { source: 'new.txt', destination: 'x/y/z.txt' }],
];

test('the same calls give the same results and files as the official server 2026.8.31', async () => {
  const play = async (bundle) => {
    const root = temporaryDirectory(FILES);
    const server = await connect(bundle, { args: [root] });
    const results = [];
    for (const [name, args] of CALLS) {
      const { content, structuredContent } = await server.call(name, args);
      // A change adds blocks with its id and hash.
      const blocks = /^(write|edit|move|create)_/.test(name) ? content.slice(0, 1) : content;
      results.push(
        JSON.parse(
          JSON.stringify([name, blocks, structuredContent.content])
            .replaceAll(pathToFileURL(root).href, '')
            .replaceAll(root, ''),
        ),
      );
    }
    return { results, files: snapshotOf(root) };
  };
  expect(await play(BUNDLE)).toEqual(await play(OFFICIAL));
});

test('a file and a missing folder count as roots, which the official server passes over', async () => {
  const [named, other] = [temporaryDirectory(), temporaryDirectory(FILES)];
  const roots = ['a.txt', 'missing'].map((name) => join(other, name));
  const allowedBy = async (bundle) => {
    const server = await connect(bundle, {
      args: [named, ...(bundle === BUNDLE ? ['--roots', 'replace'] : [])],
      roots,
    });
    if (bundle === OFFICIAL) await expect.poll(() => server.process.stderr).toContain('No valid root');
    return (await server.call('list_allowed_directories')).text.split('\n').slice(1);
  };
  expect([await allowedBy(OFFICIAL), await allowedBy(BUNDLE)]).toEqual([[named], roots]);
});
