import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { latin1, numbered, start, utf16be, utf16le } from './setup.ts';

describe('encodings', () => {
  test('a declared charset is believed when the file is not UTF-8', async () => {
    const { ok } = await start({ a: latin1('# coding: gbk\n\xd6\xd0'), b: '# coding: gbk\né' });
    expect(await ok('read_text_file', { path: 'a' })).toBe('# coding: gbk\n中');
    expect(await ok('read_text_file', { path: 'b' })).toBe('# coding: gbk\né');
  });

  test('a stray byte affects only itself, however late it comes', async () => {
    const { ok } = await start({
      f: Buffer.concat([Buffer.from('é'.repeat(9000)), latin1(' \x93caf\xe9 '), Buffer.from('中')]),
    });
    expect(await ok('read_text_file', { path: 'f' })).toMatch(/^é{9000} “café 中\n\[This file is not UTF-8/);
  });

  test('binary files are named as such', async () => {
    const { refused } = await start({ a: Buffer.from([1, 0, 2, 0, 3, 0, 4, 0]) });
    expect(await refused('read_text_file', { path: 'a' })).toContain('read_media_file');
  });
});

describe('ranges', () => {
  test.each([
    ['1\n2\n3\n', { tail: 1 }, '3'],
    ['1\n2\n3', { tail: 2 }, '2\n3'],
    ['1\n2\n3\n4\n', { start_line: 2, end_line: 3 }, '2\n3'],
    ['1\n2\n3\n', { endLine: 1 }, '1'],
    ['1\n2\n3\n', { offset: 3, end_line: 9 }, '3'],
    ['1\r\n2\r\n3\r\n', { tail: 2 }, '2\n3'],
    ['1\r2\r3\r', { tail: 1 }, '3'],
    ['1\n\n', { tail: 1 }, ''],
    ['1\n2\n', { tail: 9 }, '1\n2'],
    ['1\n2\n3\n', { head: 2, tail: 0 }, '1\n2'],
    ['1\n2\n', { head: null, limit: 9 }, '1\n2\n'],
    ['', { tail: 1 }, ''],
  ])('%j with %j', async (content, range, expected) => {
    const { ok } = await start({ f: content });
    expect(await ok('read_text_file', { path: 'f', ...range })).toBe(expected);
  });

  test('impossible ranges are refused', async () => {
    const { refused } = await start({ f: '1\n2\n3\n' });
    for (const range of [
      { head: -1 },
      { head: 1.5 },
      { head: 1, tail: 1 },
      { tail: 1, offset: 2 },
      { cursor: 'x' },
    ]) {
      await refused('read_text_file', { path: 'f', ...range });
    }
    expect(await refused('read_text_file', { path: 'f', offset: 4 })).toContain('has 3 lines');
  });

  test('a range says what it is, in the text and in the structured form', async () => {
    const server = await start({ f: numbered(9) });
    const { text, structuredContent } = await server.call('read_text_file', {
      path: 'f',
      offset: 2,
      limit: 2,
    });
    expect(text).toBe(
      'line 2\nline 3\n\n[Partial result: lines 2-3 of 9 lines. To continue, call read_text_file again with the same arguments and {"offset":4}.]',
    );
    const hash = createHash('sha256').update(numbered(9)).digest('hex');
    expect(structuredContent).toMatchObject({ content: text, partial: true, totalLines: 9, hash });
    expect(await server.refused('write_file', { path: 'f', content: text })).toContain('partial');
  });

  test('pages add up to the whole, in any encoding and with lines of any length', async () => {
    const server = await start({}, { args: ['--max-result-chars', '400'] });
    const piece = fc.constantFrom('a', 'é', '中', '😀', '\n', '\r\n', 'ਅ', 'x'.repeat(150), '😀'.repeat(130));
    const encode = fc.constantFrom(Buffer.from, (text) => Buffer.from(`\ufeff${text}`), utf16le, utf16be);
    const property = fc.asyncProperty(
      fc.array(piece, { maxLength: 40, size: 'max' }),
      encode,
      async (pieces, toBytes) => {
        writeFileSync(server.at('f'), toBytes(pieces.join('')));
        let whole = '';
        let cursor;
        do {
          const { text, structuredContent } = await server.call('read_text_file', { path: 'f', cursor });
          expect(text.length).toBeLessThanOrEqual(400);
          whole += text.replace(/\n\[Partial result: .*\]$/, '');
          cursor = structuredContent.nextCursor;
        } while (cursor);
        expect(whole).toBe(pieces.join(''));
      },
    );
    await fc.assert(property, { seed: 4, numRuns: 80 });
  });

  test('the calls that notices name lead through a file with a huge line and stray bytes', async () => {
    const content = `${numbered(300)}${'caf\xe9 '.repeat(2000)}\n${numbered(300)}`;
    const { pages } = await start({ f: latin1(content) }, { args: ['--max-result-chars', '1000'] });
    const texts = await pages('read_text_file', { path: 'f' });
    expect(texts.map((text) => text.replace(/\n\[This file is not UTF-8.*\]$/, '')).join('')).toBe(content);
  });

  test('a file too large to count has a first page, a middle and an end', async () => {
    const { ok } = await start({ log: numbered(2_000_000) });
    const first = await ok('read_text_file', { path: 'log' });
    expect(first.length).toBeLessThanOrEqual(60_000);
    expect(first).toMatch(/\[Partial result: lines 1-\d+ of a 23.74 MB file/);
    expect(await ok('read_text_file', { path: 'log', offset: 1_500_000, limit: 1 })).toMatch(
      /^line 1500000\n\n/,
    );
    expect(await ok('read_text_file', { path: 'log', tail: 1 })).toBe('line 2000000');
  });
});

describe('read_multiple_files', () => {
  test('gives small files whole, shares the rest, and reports a failure in its place', async () => {
    const { ok, at } = await start({ big: numbered(20_000), small: 'hi', bigger: numbered(30_000) });
    const text = await ok('read_multiple_files', { paths: ['big', 'nope', 'small', 'bigger'] });
    const [big, nope, small, bigger] = text.split('\n---\n');
    expect(text.length).toBeLessThanOrEqual(60_000);
    expect(big).toContain(`call read_text_file with {"path":${JSON.stringify(at('big'))},"offset":`);
    expect(nope).toMatch(/^nope: Error - ENOENT/);
    expect(small).toBe('small:\nhi\n');
    expect(bigger.length).toBeGreaterThan(25_000);
  });

  test('says which paths are left for another call', async () => {
    const { ok } = await start({ f: numbered(100) });
    const text = await ok('read_multiple_files', { paths: Array(500).fill('f') });
    const [, count] = /\[Partial result: (\d+) of 500 files/.exec(text);
    expect(text.split(`f:\n${numbered(100)}`)).toHaveLength(Number(count) + 1);
  });
});

test('media comes whole up to what a client can receive, and is refused beyond', async () => {
  const server = await start({
    'a.bin': Buffer.alloc(5_000_000, '00d8ffe0', 'hex'),
    'b.png': Buffer.alloc(7_000_000),
  });
  const { content } = await server.call('read_media_file', { path: 'a.bin' });
  expect(Buffer.from(content[0].resource.blob, 'base64').equals(server.bytes('a.bin'))).toBe(true);
  expect(await server.refused('read_media_file', { path: 'b.png' })).toContain('over the limit of 5.94 MB');
});

test('the pages of a range of lines end at its last line', async () => {
  const { pages } = await start({ f: numbered(900) }, { args: ['--max-result-chars', '1000'] });
  const texts = await pages('read_text_file', { path: 'f', start_line: 101, end_line: 500 });
  expect(texts.length).toBeGreaterThan(2);
  expect(texts.join('').match(/line \d+/g)).toEqual(numbered(500).split('\n').slice(100, 500));
});
