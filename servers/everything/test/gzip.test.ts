import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { gunzipSync } from 'node:zlib';
import { connectToUrl } from '@plumbline-mcp/kit/testing';
import { expect, onTestFinished, test } from 'vitest';
import { parseDomains } from '../src/domain/download.ts';
import { SessionFiles } from '../src/domain/session-files.ts';
import { read, start } from './start.ts';

const gzip = (session, args) => session.call('gzip-file-as-resource', args);
const unzip = ({ blob }) => gunzipSync(Buffer.from(blob, 'base64')).toString();

/** One loopback server, known by two names. */
async function serveFiles() {
  const seen = [];
  const server = createServer(({ url, headers }, response) => {
    seen.push(`${headers.host.split(':')[0]}${url}`);
    const location = { '/near': '/file', '/away': `http://localhost:${port}/file`, '/loop': '/loop' }[url];
    if (location) response.writeHead(302, { location }).end();
    else if (url === '/stall') response.write('a start');
    else
      response
        .writeHead(url === '/missing' ? 404 : 200)
        .end(url === '/big' ? 'x'.repeat(5000) : 'downloaded');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { seen, at: (path) => `http://127.0.0.1:${port}${path}` };
}

test('a data: URI becomes a resource of this client alone', async () => {
  const session = await start({ transport: 'http' });
  const [byDefault] = (await gzip(session)).content;
  expect(byDefault).toMatchObject({
    type: 'resource_link',
    uri: 'demo://resource/session/README.md.gz',
    mimeType: 'application/gzip',
  });
  expect(unzip(await read(session, byDefault.uri))).toBe('# Everything\n');

  const name = 'a b/50% #1?é.gz';
  const [{ resource }] = (
    await gzip(session, { name, data: `data:;base64,${btoa('hi')}`, outputType: 'resource' })
  ).content;
  expect([unzip(resource), unzip(await read(session, resource.uri))]).toEqual(['hi', 'hi']);
  expect((await session.client.listResources()).resources.map((listed) => listed.name)).toContain(name);
  await expect(read(await connectToUrl(session.url), resource.uri)).rejects.toThrow('has no file');
});

test('with no domain listed, nothing is downloaded', async () => {
  const [{ seen, at }, session] = [await serveFiles(), await start()];
  expect(await gzip(session, { data: at('/file') })).toMatchObject({
    isError: true,
    text: expect.stringContaining('GZIP_ALLOWED_DOMAINS'),
  });
  for (const data of ['notes.txt', 'data:no-comma'])
    expect((await gzip(session, { data })).text).toMatch(/data must be|malformed/);
  expect(seen).toEqual([]);
});

test('a listed domain is downloaded from, within the limits and at every hop', async () => {
  const { seen, at } = await serveFiles();
  const env = {
    GZIP_ALLOWED_DOMAINS: ' 127.0.0.1 ,',
    GZIP_MAX_FETCH_SIZE: '1000',
    GZIP_MAX_FETCH_TIME_MILLIS: '2000',
  };
  const session = await start({ env });
  const outcome = (path) => gzip(session, { data: at(path), outputType: 'resource' });
  expect(unzip((await outcome('/near')).content[0].resource)).toBe('downloaded');
  expect((await outcome('/away')).text).toContain('Domain localhost is not in the allowed domains list');
  expect(seen).not.toContain('localhost/file');
  expect((await outcome('/loop')).text).toContain('redirects more than 5 times');
  expect((await outcome('/missing')).text).toContain('status 404');
  expect((await outcome('/big')).text).toContain('over 1000 bytes');
  expect((await outcome('/stall')).text).toContain('over 2000 ms');
});

test('domains are read as URLs spell them, or refused', () => {
  expect(parseDomains('Example.COM, bücher.example,[::1]')).toEqual([
    'example.com',
    'xn--bcher-kva.example',
    '[::1]',
  ]);
  for (const entry of ['https://example.com', '*.example.com', 'example.com:80', 'example.com/a', 'a b']) {
    expect(() => parseDomains(entry)).toThrow('is not a domain');
  }
});

test('old files give way, by name, and a file too large to send is refused', () => {
  const files = new SessionFiles();
  const large = randomBytes(5 * 2 ** 20);
  expect([...'abcdefag'].flatMap((name) => files.save(name, large))).toEqual(['b']);
  expect(() => files.save('h', Buffer.concat([large, large]))).toThrow('over 5 MiB');
});
