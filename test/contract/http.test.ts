import { once } from 'node:events';
import { request } from 'node:http';
import { describe, expect, test } from 'vitest';
import { SERVERS, start } from './servers.ts';

/** `fetch` will not send a Host header of our choosing. */
async function send(url, { body, ...options } = {}) {
  const headers = { 'content-type': 'application/json', ...options.headers };
  const [response] = await once(
    request(url, { method: body ? 'POST' : 'GET', headers }).end(body),
    'response',
  );
  return { status: response.statusCode, body: JSON.parse(Buffer.concat(await response.toArray())) };
}

describe.each(SERVERS)('$name', (server) => {
  test('listens on loopback, refuses foreign pages, and answers bad bodies', async () => {
    const { url } = await start(server, { transport: 'http' });
    expect(new URL(url).hostname).toBe('127.0.0.1');
    const health = new URL('/healthz', url);
    expect((await send(health)).status).toBe(200);
    expect((await send(health, { headers: { origin: 'http://localhost:6274' } })).status).toBe(200);
    expect((await send(url, { body: '{}', headers: { host: 'other.example' } })).status).toBe(403);
    expect((await send(url, { body: '{}', headers: { origin: 'https://other.example' } })).status).toBe(403);
    expect((await send(new URL('/other', url))).status).toBe(404);
    expect(await send(url, { body: '{' })).toMatchObject({ status: 400, body: { error: { code: -32700 } } });
    expect(await send(url, { body: '{}' })).toMatchObject({ status: 400, body: { error: { code: -32600 } } });
  });
});
