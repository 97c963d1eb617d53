import { deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { read } from '../src/domain/reading/read.ts';
import { pdf, png } from './samples.ts';
import { html, reply, text, visit } from './site.ts';

const bytes = (latin1) => Buffer.from(latin1, 'latin1');
const readAs = (contentType, body, more) =>
  read({
    body: Buffer.from(body),
    contentType,
    url: 'http://a.test/',
    view: 'article',
    isCut: false,
    ...more,
  });
const GBK = '\xd6\xd0\xce\xc4';

describe('character sets', () => {
  test.each([
    ['text/html; charset="GB2312"', bytes(GBK), '中文'],
    ['text/html', bytes(`<meta charset=gbk>${GBK}`), '中文'],
    [
      'text/html; charset=none',
      bytes(`<meta http-equiv=Content-Type content="text/html; charset=gbk">${GBK}`),
      '中文',
    ],
    ['text/html', bytes(`<!-- <meta charset=koi8-r> ${' '.repeat(5000)}--><meta charset=gbk>${GBK}`), '中文'],
    ['text/html; charset=utf-8', '<meta charset=gbk>中文', '中文'],
    ['text/html', '<meta charset=utf-16>中文', '中文'],
    ['text/html; charset=gbk', '\ufeff中文', '中文'],
    ['text/plain; charset=iso-8859-1', bytes('\x93\x80\xe9\x94'), '“€é”'],
    ['text/plain; charset=shift_jis', bytes('\x93\xfa\x96\x7b'), '日本'],
    ['text/plain', Buffer.from('\ufeffé\r\n', 'utf16le'), 'é\r\n'],
    ['', Buffer.from('\ufeff<html><p>é', 'utf16le').swap16(), 'é'],
    ['text/plain', '<meta charset=gbk>中文', '<meta charset=gbk>中文'],
    [
      'application/xml',
      bytes(`<?xml version="1.0" encoding="gbk"?>${GBK}`),
      '<?xml version="1.0" encoding="gbk"?>中文',
    ],
  ])('%s (%#)', async (type, body, expected) => {
    expect(await readAs(type, body)).toMatchObject({ text: expected, notes: [] });
  });

  test('a guess is labelled, a bad byte affects only itself, and encoding decides', async () => {
    expect(await readAs('text/plain', bytes('caf\xe9'))).toMatchObject({
      text: 'café',
      notes: [expect.stringContaining('windows-1252')],
    });
    const damaged = Buffer.concat([Buffer.from('é'), bytes('\xff'), Buffer.from('ü')]);
    expect(await readAs('text/plain', damaged)).toMatchObject({
      text: 'éÿü',
      notes: [expect.stringContaining('stray bytes')],
    });
    expect((await readAs('text/plain; charset=utf-8', bytes(GBK), { encoding: 'GBK' })).text).toBe('中文');
    await expect(readAs('text/plain', 'a', { encoding: 'runes' })).rejects.toThrow('not a character set');
  });
});

test.each([
  ['application/json', '{"id": 12345678901234567890,\n "a":"<html>"}'],
  ['text/html', '{"a_b": "<b>*</b>"}'],
  ['text/plain', '<html><b>source</b>'],
  ['application/octet-stream', '\x1b[1mlog\x1b[0m\r\n'],
  ['video/mp2t', 'export const a = 1;'],
  ['image/svg+xml', '<svg><text>a</text></svg>'],
  ['', 'no type'],
])('%s stays as it is', async (type, body) => {
  expect(await readAs(type, body)).toMatchObject({ text: body, syntax: 'plain' });
});

test('PDFs come as text, images as images, and other binaries are refused by name', async () => {
  const report = pdf([['Caf\xe9 prices', 'Tea 2.50'], [], ['The end']], 'Menu');
  const { site, fetch, prompt } = await visit({
    '/pdf': reply('application/octet-stream', report),
    '/broken': reply('application/pdf', report.subarray(0, 40)),
    '/png': reply('image/jpeg', png()),
    '/cut': reply('application/pdf', Buffer.concat([report, Buffer.alloc(11e6)])),
    '/archive': reply('application/octet-stream', gzipSync('a')),
    '/sound': reply('audio/mpeg', Buffer.alloc(100)),
  });
  expect(await fetch('/pdf')).toMatchObject({
    text: `Contents of ${site.origin}/pdf:\n# Menu\n\n## Page 1\n\nCafé prices\nTea 2.50\n\n## Page 2\n\n[No text on this page.]\n\n## Page 3\n\nThe end`,
    notes: expect.stringContaining('1 of 3 pages'),
  });
  const image = { type: 'image', mimeType: 'image/png', data: png().toString('base64') };
  expect((await fetch('/png')).content[0]).toEqual(image);
  expect(await prompt('/png')).toEqual(image);
  const refusals = {
    '/broken': 'damaged',
    '/cut': '--max-bytes',
    '/archive': 'application/gzip',
    '/sound': 'audio/mpeg',
  };
  for (const [path, reason] of Object.entries(refusals)) {
    expect(await fetch(path)).toMatchObject({ isError: true, text: expect.stringContaining(reason) });
  }
});

test('a PDF that inflates beyond the memory limit is refused, and the next one is read', async () => {
  const { fetch } = await visit({
    '/dense': reply('application/pdf', pdf([deflateSync(Buffer.alloc(3e8, ' '), { level: 1 })])),
    '/plain': reply('application/pdf', pdf([['Hello']])),
  });
  expect((await fetch('/dense')).text).toContain('more memory');
  expect((await fetch('/plain')).slice).toBe('## Page 1\n\nHello');
});

test('no script runs, and nothing else on the page is loaded', async () => {
  const { site, fetch } = await visit({
    '/': html(`<link rel=stylesheet href=/a><meta http-equiv=refresh content="0; url=/b"><script src=/c></script>
      <script>document.write('ran')</script><img src=/d><iframe src=/e></iframe><p>Still`),
    '/app': html('<div id=root></div><script>render()</script>'),
  });
  const page = await fetch('/');
  expect(page.slice).toBe(`![](${site.origin}/d)[Embedded page](${site.origin}/e)\n\nStill`);
  expect(page.notes).toContain(`go on to ${site.origin}/b`);
  expect(site.paths()).toEqual(['/robots.txt', '/']);
  expect(await fetch('/app')).toMatchObject({
    slice: '<error>Page failed to be simplified from HTML</error>',
    notes: expect.stringContaining('scripts'),
  });
});

test('a conversion that runs away is stopped, and other calls are answered meanwhile', async () => {
  const routes = { '/deep': html(`${'<div>'.repeat(45_000)}x`), '/': text('alive') };
  const { site, fetch } = await visit(routes, { args: ['--parse-timeout', '4'] });
  const slow = fetch('/deep');
  await expect.poll(() => site.hits('/deep')).toBe(1);
  expect((await Promise.race([slow, fetch('/')])).slice).toBe('alive');
  expect(await slow).toMatchObject({ isError: true, text: expect.stringContaining('raw: true') });
  expect((await fetch('/deep', { raw: true, max_length: 5 })).slice).toBe('<div>');
});
