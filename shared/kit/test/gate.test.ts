import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { answerProbe } from '../src/http/operations/probes.ts';
import { defineTool, textBlock, UserError } from '../src/index.ts';
import { parseOptions } from '../src/internal.ts';
import { COMMON_OPTIONS, readSettings } from '../src/launch/settings.ts';
import { about, serve } from './example.ts';

const token = 'a long random secret';
const tool = (name, handler) =>
  defineTool(name, { ...about, inputSchema: z.object({ text: z.string().optional() }) }, handler);
const echo = tool('echo', ({ text = '' }) => ({ content: [textBlock(text)] }));
const fail = tool('fail', () => Promise.reject(new UserError('private reason')));

async function listen(args = [], { tools = [echo, fail], ...options } = {}) {
  const session = await serve({ tools }, { era: 'modern', transport: 'http', args, ...options });
  const get = (path, headers, method) => fetch(new URL(path, session.url), { headers, method });
  return Object.assign(session, { get });
}

describe('a shared token', () => {
  test.each(['legacy', 'modern'])('lets in only who has it, and is never logged (%s)', async (era) => {
    const session = await listen(['--log-level', 'debug'], {
      era,
      token,
      env: { MCP_AUTH_TOKEN: `${token}\n` },
    });
    expect((await session.call('echo', { text: 'in' })).text).toBe('in');
    for (const authorization of [
      '',
      'Bearer',
      `Bearer ${token}x`,
      `Bearer ${token.slice(1)}`,
      `Basic ${token}`,
    ]) {
      const response = await session.get('/mcp', { authorization }, 'POST');
      expect([response.status, response.headers.get('www-authenticate')]).toEqual([
        401,
        expect.stringMatching(/^Bearer /),
      ]);
    }
    const statuses = ['/healthz', '/readyz', '/metrics', `/mcp?access_token=${token}`].map(
      async (path) => (await session.get(path)).status,
    );
    expect(await Promise.all(statuses)).toEqual([200, 200, 401, 401]);
    expect(JSON.stringify(session.stderr)).not.toContain(token);
  });

  test('cannot be guessed faster than the rate', async () => {
    const { get } = await listen(['--rate-limit', '5'], { token, env: { MCP_AUTH_TOKEN: token } });
    const statuses = [];
    for (const guess of ['a', 'b', 'c', 'd', token])
      statuses.push((await get('/metrics', { authorization: `Bearer ${guess}` })).status);
    expect(statuses).toEqual([401, 401, 401, 429, 429]);
  });
});

describe('settings', () => {
  const httpOf = (line, env = {}) =>
    readSettings(parseOptions(line.split(' '), COMMON_OPTIONS).values, env).http;

  test('limits and the audit log are on by default only beyond loopback', () => {
    expect(httpOf('--http')).toMatchObject({ requestsPerMinute: 0, maxConcurrent: 0, audit: false });
    expect(httpOf('--http --host 0.0.0.0', { MCP_AUTH_TOKEN: token })).toMatchObject({
      requestsPerMinute: 12_000,
      maxConcurrent: 256,
      maxBodyBytes: 16 * 2 ** 20,
      audit: true,
    });
    expect(httpOf('--http --public-url https://mcp.example --public-name Other.example:8443')).toMatchObject({
      publicUrl: 'https://mcp.example/mcp',
      publicNames: ['other.example', 'mcp.example'],
    });
  });

  test.each([
    ['--http', { MCP_AUTH_TOKEN: ' ' }, 'is empty'],
    ['--http --auth-issuer https://id.example', { MCP_AUTH_TOKEN: token }, 'not both'],
    ['--http --auth-issuer http://id.example', {}, 'https'],
    ['--http --auth-issuer https://id.example --host 0.0.0.0', {}, '--public-url'],
    ['--auth-issuer https://id.example', {}, 'only with --http'],
    ['--http --allow-origin *', {}, 'plain http or https URL'],
  ])('%s with %j is refused', (line, env, reason) => {
    expect(() => httpOf(line, env)).toThrow(reason);
  });
});

test('CORS is for the listed origins alone', async () => {
  const { get } = await listen(['--allow-origin', 'https://app.example'], {
    token,
    env: { MCP_AUTH_TOKEN: token },
  });
  const answer = async (origin, method) => {
    const { status, headers } = await get('/mcp', { origin }, method);
    return [status, headers.get('access-control-allow-origin')];
  };
  expect(await answer('https://app.example', 'OPTIONS')).toEqual([204, 'https://app.example']);
  expect(await answer('https://app.example', 'POST')).toEqual([401, 'https://app.example']);
  expect(await answer('http://localhost:5173', 'OPTIONS')).toEqual([401, null]);
  for (const origin of ['http://app.example', 'https://app.example:444', 'null']) {
    expect(await answer(origin, 'OPTIONS')).toEqual([403, null]);
  }
});

describe('limits', () => {
  test('each caller has its own rate, and is told when to come back', async () => {
    const { get } = await listen(['--rate-limit', '3', '--trust-proxy']);
    const from = (address) => get('/metrics', { 'x-forwarded-for': address });
    for (const spoofed of ['a', 'b', 'c']) expect((await from(`${spoofed}, one`)).status).toBe(200);
    const refused = await from('d, one');
    expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true]);
    expect([(await from('other')).status, (await get('/healthz')).status]).toEqual([200, 200]);
  });

  test.each(['legacy', 'modern'])(
    'a caller at its limit of open calls can still cancel one (%s)',
    async (era) => {
      let started = 0;
      const hang = tool('hang', () => new Promise(() => started++));
      const session = await listen(['--max-concurrent', '2'], { era, tools: [echo, hang] });
      const cancel = new AbortController();
      const hanging = [1, 2].map(() => session.call('hang', {}, { signal: cancel.signal }).catch(() => {}));
      await expect.poll(() => started).toBe(2);
      await expect(session.call('echo')).rejects.toThrow(/"id":\d+,.*2 calls are open/);
      cancel.abort();
      await Promise.all(hanging);
      await expect.poll(() => session.call('echo', { text: 'in' })).toMatchObject({ text: 'in' });
    },
  );

  test('a body over the limit is refused by name', async () => {
    const session = await listen(['--max-body-megabytes', '1']);
    await expect(session.call('echo', { text: 'x'.repeat(2 ** 20) })).rejects.toThrow('limit of 1 MiB');
  });
});

test('the audit log and the metrics tell of each call, and of nothing in it', async () => {
  const session = await listen(['--audit']);
  const traceId = '0af7651916cd43dd8448eb211c80319c';
  await session.client.callTool({
    name: 'echo',
    arguments: { text: 'private text' },
    _meta: { traceparent: `00-${traceId}-b7ad6b7169203331-01` },
  });
  await session.call('echo', { text: 5 });
  await session.call('fail');
  expect(session.stderr).toMatchObject([
    { message: 'audit', subject: 'anonymous', name: 'echo', outcome: 'ok', ms: expect.any(Number), traceId },
    { name: 'echo', outcome: 'error', traceId: expect.stringMatching(/^[0-9a-f]{32}$/) },
    { name: 'fail', outcome: 'error' },
  ]);
  const metrics = await (await session.get('/metrics')).text();
  for (const line of [
    'mcp_tool_calls_total{tool="echo",outcome="ok"} 1',
    'mcp_tool_calls_total{tool="fail",outcome="error"} 1',
    'mcp_tool_duration_seconds_bucket{le="+Inf",tool="echo"} 2',
    'mcp_tool_duration_seconds_count{tool="echo"} 2',
  ]) {
    expect(metrics.split('\n')).toContain(line);
  }
  expect(metrics + JSON.stringify(session.stderr)).not.toContain('private');
});

test.each([
  [() => true, 200],
  [() => false, 503],
  [() => Promise.reject(new Error('down')), 503],
  [() => new Promise(() => {}), 503],
])('readiness, case %#', async (isReady, status) => {
  expect([
    (await answerProbe('/readyz', isReady)).status,
    (await answerProbe('/healthz', isReady)).status,
  ]).toEqual([status, 200]);
});

describe('a refusal', () => {
  const post = async ({ url }, body, headers) => {
    const all = {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    };
    const response = await fetch(url, { method: 'POST', body, headers: all });
    return { status: response.status, ...(await response.json()) };
  };
  const ping = (padding = 0) =>
    JSON.stringify({ jsonrpc: '2.0', id: 'mine', method: 'ping', params: { pad: 'x'.repeat(padding) } });

  test.each([
    [401, [], {}, 0, { MCP_AUTH_TOKEN: token }],
    [401, [], {}, 400_000, { MCP_AUTH_TOKEN: token }],
    [403, [], { origin: 'https://foreign.example' }, 0],
    [404, [], { 'mcp-session-id': 'gone' }, 0],
    [413, ['--max-body-megabytes', '1'], {}, 1_100_000],
    [415, [], { 'content-type': 'text/plain' }, 0],
    [429, ['--rate-limit', '2'], {}, 0],
  ])("with status %i carries the request's id", async (status, args, headers, padding, env) => {
    const session = await listen(args, { env, token: env && token });
    expect(await post(session, ping(padding), headers)).toMatchObject({ status, id: 'mine' });
  });

  test.each([
    ['2025-06-18', null],
    ['2025-11-25', undefined],
    ['2026-07-28', undefined],
  ])('of a body with no id, in %s, has the id %s', async (revision, id) => {
    const reply = await post(await listen(), '{', { 'mcp-protocol-version': revision });
    expect([reply.error.code, reply.id]).toEqual([-32700, id]);
  });
});
