import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { PROSE } from './samples.ts';
import { html, redirect, reply, serve, text, visit, withResolver } from './site.ts';

const fixture = (name) =>
  reply(
    'application/octet-stream',
    readFileSync(new URL(`../../../shared/documents/test/fixtures/${name}`, import.meta.url)),
  );

test('Markdown is asked for first, and links: false leaves out the targets in either form', async () => {
  const source = '# Tides\n\nSee [the moon](/moon_(1)) and ![a map](map.png).\n\n`[kept](code)`';
  const { fetch } = await visit({
    '/md': (request, response) =>
      (request.headers.accept.startsWith('text/markdown') ? reply('text/markdown', source) : html('no'))(
        request,
        response,
      ),
    '/html': html('<p>See <a href=/moon>the moon</a> and <img src=map.png alt="a map">.'),
  });
  expect((await fetch('/md')).slice).toBe(source);
  expect((await fetch('/md', { outline: true })).text).toContain('0: # Tides');
  expect((await fetch('/md', { links: false })).slice).toBe(
    '# Tides\n\nSee the moon and ![a map].\n\n`[kept](code)`',
  );
  expect((await fetch('/html', { links: false })).slice).toBe('See the moon and ![a map].');
});

test('reading starts at the fragment, with offsets into the whole page', async () => {
  const { fetch } = await visit({
    '/': html(
      `<h1>🌊 Tides</h1><p>${PROSE.repeat(80)}<h2 id="höhe">Heights</h2><p>${PROSE.repeat(80)}<p><a name=end></a>Last`,
    ),
    '/moved': redirect('/'),
    '/md': reply('text/markdown', '# Tides\n\nText\n\n## Spring tides\n\nHigh'),
  });
  const whole = [...(await fetch('/', { max_length: 50_000 })).slice];
  const part = await fetch('/#h%C3%B6he');
  expect(part.slice).toMatch(/^## Heights\n/);
  expect(whole.slice(part.next - 5000, part.next).join('')).toBe(part.slice);
  expect(part.notes).toContain(`start_index ${part.next - 5000}`);
  expect((await fetch('/moved#end')).slice).toBe('Last');
  expect((await fetch('/md#spring-tides')).slice).toBe('## Spring tides\n\nHigh');
  expect(await fetch('/#none')).toMatchObject({
    slice: expect.stringMatching(/^# 🌊/),
    notes: expect.stringContaining('#none was not found'),
  });
});

test('documents are converted, and images made fit for a model', async () => {
  const names = ['report.docx', 'costs.xlsx', 'report.pdf', 'japanese.pdf', 'locked.pdf', 'flag.bmp'];
  const { fetch } = await visit(Object.fromEntries(names.map((name) => [`/${name}`, fixture(name)])));
  for (const name of names.slice(0, 3)) expect((await fetch(`/${name}`)).slice).toMatch(/^\| .+ \| .+ \|$/m);
  expect((await fetch('/japanese.pdf')).slice).toMatch(/\p{sc=Han}/u);
  expect(await fetch('/locked.pdf')).toMatchObject({
    isError: true,
    text: expect.stringContaining('password'),
  });
  expect((await fetch('/flag.bmp')).content[0].mimeType).toMatch(/^image\/(png|jpeg)$/);
});

test('a cookie lasts for the redirects of one call', async () => {
  const { site, fetch } = await visit({
    '/': (request, response) =>
      (request.headers.cookie === 'seen=1'
        ? text('in')
        : reply('', '', { status: 302, location: '/', 'set-cookie': 'seen=1' }))(request, response),
  });
  expect((await fetch('/')).slice).toBe('in');
  expect((await fetch('/')).slice).toBe('in');
  expect(site.hits('/')).toBe(4);
});

test('gzip is read without its trailer, and with bytes after it', async () => {
  const packed = gzipSync(PROSE);
  const bodies = [packed.subarray(0, -8), Buffer.concat([packed, Buffer.from('\n<!-- cached -->')])];
  const { fetch } = await visit(
    Object.fromEntries(
      bodies.map((body, index) => [`/${index}`, text(body, { 'content-encoding': 'gzip' })]),
    ),
  );
  for (const index of bodies.keys()) expect((await fetch(`/${index}`)).slice).toBe(PROSE);
});

test('a slow host holds up no other', async () => {
  const waiting = [];
  const slow = await serve({ '/': (_, response) => waiting.push(response) });
  const quick = await serve({ '/': text('quick') });
  const session = await withResolver(async () => [{ address: '127.0.0.1', family: 4 }], {
    allow: ['slow.test', 'quick.test'],
  });
  const fetch = async (host, { port }) =>
    (await session.call('fetch', { url: `http://${host}:${port}/` })).text;
  const calls = Array.from({ length: 16 }, () => fetch('slow.test', slow));
  await expect.poll(() => waiting.length, { timeout: 20_000 }).toBe(16);
  expect(await fetch('quick.test', quick)).toMatch(/\nquick$/);
  for (const response of waiting) response.end('late');
  for (const result of await Promise.all(calls)) expect(result).toMatch(/\nlate$/);
});

test('--only-domain is checked at every hop, before anything is looked up', async () => {
  const other = await serve({ '/': text('outside') });
  const { site, session, fetch } = await visit(
    { '/': text('named'), '/away': redirect(`http://localhost:${other.port}/`) },
    { args: ['--only-domain', 'docs.localhost'] },
  );
  const call = async (host) => (await session.call('fetch', { url: `http://${host}:${site.port}/` })).text;
  expect((await fetch('/')).slice).toBe('named');
  expect((await fetch('/away')).text).toContain('localhost is not under docs.localhost');
  expect(await call('notdocs.localhost')).toContain('--only-domain');
  // A listed name must still be public.
  expect(await call('www.docs.localhost')).not.toMatch(/--only-domain|named$/);
  expect(other.requests).toEqual([]);
});
