import { once } from 'node:events';
import { statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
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
  test("on loopback it takes a private token if it holds the user's data", async () => {
    const state = temporaryDirectory();
    const { url, process: running } = await start(server, {
      transport: 'http',
      env: { XDG_STATE_HOME: state },
    });
    const isPrivate = ['filesystem', 'git', 'memory'].includes(server.name);
    expect((await send(url, { body: '{}' })).status).toBe(isPrivate ? 401 : 400);
    if (!isPrivate) return;
    const headers = { authorization: `Bearer ${running.token}` };
    expect((await send(url, { body: '{}', headers })).status).toBe(400);
    expect(running.stderr).not.toContain(running.token);
    if (process.platform !== 'win32')
      expect(statSync(join(state, 'plumbline-mcp/.mcp-auth-token')).mode & 0o777).toBe(0o600);
  });

  test('listens on loopback, refuses foreign pages, and answers bad bodies', async () => {
    const { url } = await start(server, { transport: 'http', args: ['--allow-unauthenticated'] });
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
