import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createTlsServer } from 'node:https';
import { connect as connectSocket, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { connect, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { BUNDLE, listen, serve, text, withResolver } from './site.ts';

// These proxies answer by themselves, or lead to one fixed loopback port, whatever they are asked for.

const leadTo = (socket, port) =>
  socket.pipe(connectSocket(port, '127.0.0.1').on('error', () => {})).pipe(socket);

async function fetchWith(url, { args = [], env }) {
  const session = await connect(BUNDLE, { env, args: ['--allow-host', '127.0.0.1', ...args] });
  return (await session.call('fetch', { url })).text;
}

test('the flag and the variables send pages and robots.txt through the proxy', async () => {
  const site = await serve({ '/': text('direct') });
  const url = `${site.origin}/`;
  const proxy = await serve({ [url]: text('proxied') });
  const login = proxy.origin.replace('//', '//ann:p%40ss@');
  expect(await fetchWith(url, { args: ['--proxy-url', login] })).toContain('proxied');
  expect(proxy.paths()).toEqual([`${url}robots.txt`, url]);
  expect(proxy.requests[0].headers['proxy-authorization']).toBe(`Basic ${btoa('ann:p@ss')}`);
  expect(await fetchWith(url, { env: { http_proxy: proxy.origin } })).toContain('proxied');
  expect(site.requests).toEqual([]);
  expect(await fetchWith(url, { env: { ALL_PROXY: proxy.origin, NO_PROXY: '127.0.0.1' } })).toContain(
    'direct',
  );
});

test('behind a proxy a name is not resolved here, and a private address is still refused', async () => {
  const proxy = await serve({ 'http://site.test/': text('proxied') });
  const asked = [];
  const session = await withResolver(async (name) => asked.push(name) && [], {
    env: { HTTP_PROXY: proxy.origin },
  });
  expect((await session.call('fetch', { url: 'http://site.test/' })).text).toContain('proxied');
  expect((await session.call('fetch', { url: proxy.origin })).text).toContain('--allow-host');
  expect([asked, proxy.requests.length]).toEqual([[], 2]);
});

test('a proxy that wants a login is named, without its password', async () => {
  const site = await serve();
  const proxy = await serve({ [`${site.origin}/robots.txt`]: text('', { status: 407 }) });
  const message = await fetchWith(site.origin, {
    env: { HTTP_PROXY: proxy.origin.replace('//', '//ann:secret@') },
  });
  expect(message).toMatch(/through the proxy 127.0.0.1.*407/);
  expect(message).not.toContain('secret');
});

test('a SOCKS5 proxy works', async () => {
  const site = await serve({ '/': text('over socks') });
  let tunnels = 0;
  const socks = createTcpServer(async (socket) => {
    await once(socket, 'data');
    socket.write(Buffer.from([5, 0]));
    await once(socket, 'data');
    socket.write(Buffer.from([5, 0, 0, 1, 127, 0, 0, 1, 0, 0]));
    tunnels++;
    leadTo(socket, site.port);
  });
  const env = { ALL_PROXY: `socks5h://127.0.0.1:${await listen(socks)}` };
  expect(await fetchWith(site.origin, { env })).toContain('over socks');
  expect(tunnels).toBe(2);
});

describe.runIf(spawnSync('openssl', ['version']).status === 0)('TLS (needs openssl)', () => {
  async function secureSite(name) {
    const directory = temporaryDirectory();
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=${name} -keyout key -out ca.pem`;
    execFileSync('openssl', request.split(' '), { cwd: directory, stdio: 'ignore' });
    const file = join(directory, 'ca.pem');
    const options = { key: readFileSync(join(directory, 'key')), cert: readFileSync(file) };
    const site = await serve({ '/': text('secure') }, (handler) => createTlsServer(options, handler));
    return { ...site, directory, file };
  }

  test('SSL_CERT_FILE, or else SSL_CERT_DIR, says whom to trust', async () => {
    const { origin, directory, file } = await secureSite('IP:127.0.0.1');
    const environments = [
      {},
      { SSL_CERT_FILE: file },
      { SSL_CERT_DIR: directory },
      { SSL_CERT_FILE: `${file}.gone`, SSL_CERT_DIR: directory },
    ];
    expect(await Promise.all(environments.map((env) => fetchWith(origin, { env })))).toEqual(
      [/not trusted.*SSL_CERT_FILE/, /\nsecure$/, /\nsecure$/, /no PEM certificate.*SSL_CERT_FILE/].map(
        (pattern) => expect.stringMatching(pattern),
      ),
    );
  });

  test('NODE_EXTRA_CA_CERTS adds to SSL_CERT_FILE', async () => {
    const sites = [await secureSite('IP:127.0.0.1'), await secureSite('IP:127.0.0.1')];
    const env = { SSL_CERT_FILE: sites[0].file, NODE_EXTRA_CA_CERTS: sites[1].file };
    for (const { origin } of sites) expect(await fetchWith(origin, { env })).toMatch(/\nsecure$/);
  });

  test('the certificate must fit the name, directly and through a tunnel', async () => {
    const site = await secureSite('DNS:site.localhost');
    const proxy = await serve();
    const tunnels = [];
    proxy.server.on('connect', ({ url }, socket) => {
      tunnels.push(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      leadTo(socket, site.port);
    });
    for (const HTTPS_PROXY of [undefined, proxy.origin]) {
      const session = await withResolver(async () => [{ address: '127.0.0.1', family: 4 }], {
        allow: ['site.localhost', 'other.localhost'],
        env: { SSL_CERT_FILE: site.file, HTTPS_PROXY },
      });
      const fetch = async (name) =>
        (await session.call('fetch', { url: `https://${name}:${site.port}/` })).text;
      expect(await fetch('site.localhost')).toMatch(/\nsecure$/);
      expect(await fetch('other.localhost')).toMatch(/certificate is for another host/);
    }
    expect(tunnels[0]).toBe(`site.localhost:${site.port}`);
  });
});
