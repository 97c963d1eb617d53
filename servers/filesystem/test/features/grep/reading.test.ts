import { describe, expect, test } from 'vitest';
import { start, utf16be, utf16le } from '../../setup.ts';

const TEXT = 'café 中文 😀\nਅ second\nthird\n';
const utf32le = (text) => Buffer.from(Uint32Array.from([...`\ufeff${text}`], (c) => c.codePointAt(0)).buffer);

describe('encodings', () => {
  test.each([
    ['UTF-8', Buffer.from(TEXT)],
    ['UTF-8 with a BOM', Buffer.from(`\ufeff${TEXT}`)],
    ['UTF-16LE', utf16le(TEXT)],
    ['UTF-16BE', utf16be(TEXT)],
    ['UTF-16LE with no BOM', Buffer.from(TEXT, 'utf16le')],
    ['UTF-32', utf32le(TEXT)],
  ])('%s reads and searches like clean text', async (_, bytes) => {
    const { ok, at } = await start({ f: bytes });
    expect(await ok('read_text_file', { path: 'f' })).toBe(TEXT);
    expect(await ok('read_text_file', { path: 'f', head: 1 })).toBe('café 中文 😀');
    expect(await ok('read_text_file', { path: 'f', tail: 2 })).toBe('ਅ second\nthird');
    expect(await ok('read_text_file', { path: 'f', offset: 3 })).toMatch(
      /^third\n\n\[Partial result: lines 3-3 of 3/,
    );
    expect(await ok('grep_files', { compact: false, path: '.', pattern: 'second' })).toBe(
      `${at('f')}:2:ਅ second`,
    );
    expect(await ok('grep_files', { compact: false, path: '.', pattern: '^café', regex: true })).toContain(
      ':1:café',
    );
  });

  test('GBK says that it is not UTF-8, and reads once named', async () => {
    const { ok, refused } = await start({ f: Buffer.from('d6d0cec4', 'hex') });
    expect(await ok('read_text_file', { path: 'f' })).toMatch(/not UTF-8.*`encoding`/);
    expect(await ok('read_text_file', { path: 'f', encoding: 'GBK' })).toBe('中文');
    expect(await ok('grep_files', { compact: false, path: '.', pattern: '中文', encoding: 'gbk' })).toContain(
      ':1:中文',
    );
    for (const encoding of ['klingon', 'base64', 'constructor']) {
      expect(await refused('read_text_file', { path: 'f', encoding })).toContain('Unknown encoding');
    }
  });
});
