import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { connect } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { BUNDLE, html, redirect, reply, serve, text, visit, withResolver } from './site.ts';

const LOOPBACK = [{ address: '127.0.0.1', family: 4 }];

test('a loopback site is refused before any connection, until it is allowed', async () => {
  const site = await serve({ '/': text('inside') });
  let connections = 0;
  site.server.on('connection', () => connections++);
  const session = await connect(BUNDLE);
  const refused = await session.call('fetch', { url: site.origin });
  expect(refused.isError).toBe(true);
  expect(refused.text).toMatch(/loopback address.*--allow-host 127.0.0.1 or --allow-private/);
  const { messages } = await session.client.getPrompt({ name: 'fetch', arguments: { url: site.origin } });
  expect(messages[0].content.text).toBe(refused.text);
  expect(connections).toBe(0);
  const open = await connect(BUNDLE, { args: ['--allow-private'] });
  expect((await open.call('fetch', { url: site.origin })).text).toContain('inside');
});

test('a redirect is checked at its hop, also that of robots.txt', async () => {
  const other = await serve({ '/': text('inside') });
  const routes = { '/out': redirect(other.origin), '/file': redirect('file:///notes.txt'), '/': text('ok') };
  const { site, fetch } = await visit({ ...routes, '/robots.txt': redirect(`${other.origin}/robots.txt`) });
  expect((await fetch('/')).text).toMatch(/robots.txt is unreachable.*--allow-host/);
  delete site.routes['/robots.txt'];
  expect((await fetch('/out')).text).toMatch(/after a redirect to .*--allow-host/);
  expect((await fetch('/file')).text).toContain('Only http and https');
  expect(other.requests).toEqual([]);
});

test('the socket goes to the address that was checked, with one look-up a request', async () => {
  const site = await serve({ '/': text('pinned') });
  const asked = [];
  const resolve = async (name) => asked.push(name) && LOOPBACK;
  const session = await withResolver(resolve, { allow: ['site.localhost'] });
  expect((await session.call('fetch', { url: `http://site.localhost:${site.port}/` })).text).toContain(
    'pinned',
  );
  expect(asked).toEqual(['site.localhost', 'site.localhost']);
  expect(site.requests.map(({ headers }) => headers.host)).toEqual(
    Array(2).fill(`site.localhost:${site.port}`),
  );
  const refused = await session.call('fetch', { url: `http://other.test:${site.port}/` });
  expect(refused.text).toContain('other.test resolves to the loopback address 127.0.0.1');
});

test('a name that does not exist is reported as such', async () => {
  const session = await withResolver(async () => []);
  expect((await session.call('fetch', { url: 'http://a.test/' })).text).toMatch(
    /^Failed to fetch http:\/\/a.test\/: the host name was not found/,
  );
});

test('redirects end at a final URL, against which links resolve', async () => {
  const { site, session, fetch } = await visit({
    '/a': redirect(Buffer.from('/é/').toString('latin1'), 301),
    '/%C3%A9/': redirect('page', 308),
    '/%C3%A9/page': html('<a href="next">Next</a>'),
    '/loop': redirect('/loop'),
  });
  expect(await fetch('/a')).toMatchObject({
    text: `Contents of ${site.origin}/a:\n[Next](${site.origin}/%C3%A9/next)`,
    notes: `Final URL: ${site.origin}/%C3%A9/page`,
  });
  expect((await fetch('/loop')).text).toContain('more than 20 redirects');
  expect(site.hits('/loop')).toBe(21);
  await session.close();
  expect(session.process.stderr).not.toContain('Warning');
});

test('a login in the URL is sent to its own origin only, and never shown', async () => {
  const other = await serve({ '/': html('<a href="/x">there</a>') });
  const { site, session } = await visit(
    { '/a': redirect('/b'), '/b': redirect(other.origin) },
    { args: ['--allow-host', '127.0.0.1'] },
  );
  const result = await session.call('fetch', { url: `http://ann:p%40ss@127.0.0.1:${site.port}/a` });
  expect(site.requests.at(-1).headers.authorization).toBe(`Basic ${btoa('ann:p@ss')}`);
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
  expect(JSON.stringify(result)).not.toContain('ann');
});

test('an error page gives its status and the start of its body', async () => {
  const { site, fetch } = await visit({
    '/gone': html(`<h1>Gone</h1><p>${'Moved to the archive. '.repeat(500)}`, { status: 410 }),
    '/busy': reply('application/json', '{"error":"slow down"}', { status: 429, 'retry-after': '7' }),
    '/empty': text('', { status: 204 }),
  });
  const gone = await fetch('/gone');
  expect(gone.isError).toBe(true);
  expect(gone.text).toContain(
    `Failed to fetch ${site.origin}/gone - status code 410\n\nThe response begins:\n# Gone`,
  );
  expect(gone.text.length).toBeLessThan(1200);
  expect((await fetch('/busy')).text).toMatch(/429\nRetry-After: 7.*slow down/s);
  expect((await fetch('/empty')).slice).toBe('<error>No more content available.</error>');
});

test('compressed bodies are read, and broken ones are not passed off as whole', async () => {
  const { site, fetch } = await visit({});
  const served = (coding, body) => {
    site.routes['/'] = text(body, { 'content-encoding': coding });
    return fetch('/');
  };
  for (const [coding, body] of [
    ['gzip', gzipSync('plain')],
    ['deflate', deflateSync('plain')],
    ['deflate', deflateRawSync('plain')],
    ['BR', brotliCompressSync('plain')],
    ['gzip, br', brotliCompressSync(gzipSync('plain'))],
    ['utf-8', 'plain'],
  ]) {
    expect((await served(coding, body)).slice, coding).toBe('plain');
  }
  expect((await served('gzip', 'plain')).text).toContain('damaged');
  expect((await served('gzip', gzipSync('plain').subarray(0, 14))).text).toContain('damaged');
  expect((await served('br', brotliCompressSync('plain').subarray(0, 5))).text).toContain('damaged');
  expect((await served('zstd', 'plain')).text).toContain('zstd');
  site.routes['/'] = (_, response) =>
    response.writeHead(200, { 'content-length': 99 }).write('half', () => response.destroy());
  expect((await fetch('/')).text).toContain('closed too early');
});

test('an endless or highly compressed body stops at the cap, and is downloaded once', async () => {
  const line = Buffer.from('0123456789'.repeat(10_000));
  let isClosed = false;
  const { site, fetch } = await visit({
    '/endless': (_, response) => {
      response.on('drain', () => response.write(line)).write(line);
      response.on('close', () => {
        isClosed = true;
      });
    },
    '/dense': text(gzipSync(Buffer.alloc(50e6, '0123456789')), { 'content-encoding': 'gzip' }),
  });
  for (const path of ['/endless', '/dense']) {
    const first = await fetch(path, { max_length: 10 });
    expect(first).toMatchObject({ slice: '0123456789', next: 10 });
    expect(first.notes).toContain('only the first 10000000 bytes');
    expect(await fetch(path, { start_index: 9_999_997 })).toMatchObject({ slice: '789', notes: first.notes });
    expect(site.hits(path)).toBe(1);
  }
  await expect.poll(() => isClosed).toBe(true);
});

test('a body of exactly --max-bytes is whole, and a cut never halves a character', async () => {
  const routes = { '/exact': text('a'.repeat(1000)), '/over': text(`a${'é'.repeat(500)}`) };
  const { fetch } = await visit(routes, { args: ['--max-bytes', '1000'] });
  expect((await fetch('/exact')).notes).toBeUndefined();
  expect((await fetch('/over')).slice).toBe(`a${'é'.repeat(499)}`);
});

test('a site that stalls is given up, and a cancelled call hangs up', async () => {
  const routes = { '/silent': () => {}, '/stalls': (_, response) => response.write('a') };
  const hurried = await visit(routes, { args: ['--timeout', '1'] });
  for (const result of await Promise.all([hurried.fetch('/silent'), hurried.fetch('/stalls')])) {
    expect(result).toMatchObject({ isError: true, text: expect.stringContaining('timed out after 1 s') });
  }
  const { site, session } = await visit(routes);
  const controller = new AbortController();
  const call = session.call('fetch', { url: `${site.origin}/stalls` }, { signal: controller.signal });
  await expect.poll(() => site.hits('/stalls')).toBe(1);
  controller.abort();
  await expect(call).rejects.toThrow();
  await expect.poll(() => site.requests.at(-1).socket.destroyed).toBe(true);
  expect(session.process.stderr).toBe('');
});

test('later slices come from the cache, unless the page is no-store', async () => {
  const { site, fetch } = await visit({
    '/': text('one two'),
    '/secret': text('one two', { 'cache-control': 'private, No-Store' }),
  });
  await fetch('/');
  site.routes['/'] = text('uno dos');
  expect((await fetch('/#part', { start_index: 4 })).slice).toBe('two');
  expect((await fetch('/', { find: 'two' })).text).toContain('4: one two');
  expect((await fetch('/')).slice).toBe('uno dos');
  await fetch('/secret');
  await fetch('/secret', { start_index: 4 });
  expect([site.hits('/'), site.hits('/secret')]).toEqual([2, 2]);
});

test('the cache forgets the oldest of more than 100 pages', async () => {
  const paths = Array.from({ length: 101 }, (_, index) => `/${index}`);
  const { site, fetch } = await visit(Object.fromEntries(paths.map((path) => [path, text('ab')])));
  await fetch('/0');
  await Promise.all(paths.slice(1).map((path) => fetch(path)));
  for (const path of ['/100', '/0']) expect((await fetch(path, { start_index: 1 })).slice).toBe('b');
  expect([site.hits('/0'), site.hits('/100')]).toEqual([2, 1]);
});
