import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { listen, RawHttp, rulesIn } from '../../start.ts';

describe('a wrong client on HTTP gets exactly its finding', () => {
  const greet = (headers) => (raw) => raw.call('greet', { name: 'a' }, headers);
  test.each([
    ['legacy', 'content-headers', greet({ accept: 'application/json' })],
    ['legacy', 'content-headers', greet({ 'content-type': 'text/plain' })],
    ['legacy', 'protocol-version-header', greet({ 'mcp-protocol-version': null })],
    ['legacy', 'session-header', greet({ 'mcp-session-id': null })],
    ['legacy', 'invalid-message', (raw) => raw.post('{')],
    ['legacy', 'reused-id', (raw) => raw.post({ jsonrpc: '2.0', id: 1, method: 'ping' })],
    ['legacy', 'token-in-url', (raw) => greet()(Object.assign(raw, { url: `${raw.url}?access_token=a` }))],
    ['modern', 'protocol-version-header', greet({ 'mcp-protocol-version': null })],
    ['modern', 'routing-headers', greet({ 'mcp-method': null })],
    ['modern', 'routing-headers', greet({ 'mcp-name': 'echo' })],
    ['modern', 'param-headers', (raw) => raw.call('echo-headers', { region: 'a' })],
    ['modern', 'missing-envelope', (raw) => raw.request('prompts/list', { _meta: undefined })],
    ['modern', 'pages-not-followed', (raw) => raw.request('tools/list')],
  ])('%s: %s', async (era, rule, misbehave) => {
    const server = await listen('--page-size', '10');
    await misbehave(await new RawHttp(server.url, era).open());
    const report = await server.report();
    expect([rulesIn(report), report.clients.length]).toEqual([[rule], 1]);
  });

  test('request-before-initialize stays with the client that then initializes, and with no other', async () => {
    const server = await listen();
    const raw = new RawHttp(server.url);
    await raw.request('tools/list');
    await raw.open();
    const other = await new RawHttp(server.url).open();
    const own = async (client) => rulesIn((await client.call('get-client-report')).result.structuredContent);
    expect([await own(raw), await own(other)]).toEqual([['request-before-initialize'], []]);
  });

  test('repeating a refused request as it was is no finding', async () => {
    const server = await listen('--fault', 'http-500:on=ping:times=1');
    const raw = await new RawHttp(server.url).open();
    for (const _ of [1, 2]) await raw.post({ jsonrpc: '2.0', id: 'same', method: 'ping' });
    expect((await server.report()).findingCount).toBe(0);
  });
});

test('no client is no pass, and a malformed initialize is a finding in words', async () => {
  const server = await listen('--fault', 'slow');
  expect(await server.report()).toMatchObject({
    verdict: 'incomplete',
    findingCount: 0,
    faultsNotExercised: ['slow'],
  });
  await new RawHttp(server.url).request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: [],
    clientInfo: { name: 'a' },
  });
  const { verdict, clients } = await server.report();
  expect(verdict).toBe('failed');
  expect(clients[0].findings).toMatchObject([
    {
      rule: 'invalid-params',
      spec: expect.stringContaining('/2025-06-18/'),
      examples: [
        'In initialize, params.capabilities must be an object; params.clientInfo.version is missing.',
      ],
    },
  ]);
});

describe('the report says how the client met a fault', () => {
  const echo = (raw) => raw.call('echo', { message: 'a' });
  async function meet(fault, react, era = 'legacy') {
    const server = await listen('--fault', fault);
    await react(await new RawHttp(server.url, era).open());
    const report = await server.report();
    return { rules: rulesIn(report), ...report.clients[0].faults[0] };
  }

  test.each(['legacy', 'modern'])('retrying before Retry-After (%s)', async (era) => {
    const react = async (raw) => {
      expect((await echo(raw)).id).toBeTypeOf('number');
      await echo(raw);
    };
    expect(await meet('http-429:times=1:ms=600000', react, era)).toEqual({
      rules: ['retried-too-early'],
      fault: 'http-429',
      count: 1,
      outcome: 'failed',
      reaction: 'The client sent the request again.',
    });
  });

  test('other requests meanwhile, and a retry after the wait', async () => {
    const react = async (raw) => {
      await echo(raw);
      await Promise.all([raw.call('get-sum', { a: 1, b: 2 }), sleep(1000)]);
      await echo(raw);
    };
    expect(await meet('http-429:times=1', react)).toMatchObject({ rules: [], outcome: 'passed' });
  });

  test('an expired session, renewed or not', async () => {
    expect(await meet('expired-session', echo)).toMatchObject({
      rules: ['session-not-renewed'],
      outcome: 'failed',
    });
    const renew = (raw) => echo(raw).then(() => new RawHttp(raw.url).open());
    expect(await meet('expired-session', renew)).toMatchObject({
      rules: [],
      outcome: 'passed',
      reaction: 'The client connected again.',
    });
  });

  test('going on is no proof of having rejected a result', async () => {
    const react = (raw) => echo(raw).then(() => raw.request('ping'));
    expect(await meet('bad-schema', react)).toMatchObject({ outcome: 'unknown' });
  });
});

test('a refused client stays in the report beside the next one', async () => {
  const server = await listen('--protocol', '2026-07-28');
  await new RawHttp(server.url, 'legacy', {}, 'first').open();
  await new RawHttp(server.url, 'legacy', {}, 'second').open();
  await new RawHttp(server.url, 'modern').call('echo', { message: 'a' });
  const { verdict, unfinished, clients } = await server.report();
  expect([verdict, clients.map(({ name }) => name)]).toEqual(['incomplete', ['first', 'second', 'by-hand']]);
  expect(unfinished[0]).toBe(
    'first 1: It asked for 2025-11-25, and the server speaks 2026-07-28. It was refused.',
  );
});

test.each(['legacy', 'modern'])(
  "a %s client that goes with the server's request open is incomplete",
  async (era) => {
    const server = await listen();
    const raw = await new RawHttp(server.url, era, { sampling: {} }).open();
    const response = await raw.send('tools/call', {
      name: 'trigger-sampling-request',
      arguments: { prompt: 'a' },
    });
    for await (const chunk of response.body) if (Buffer.from(chunk).includes('sampling/createMessage')) break;
    expect(await server.report()).toMatchObject({
      verdict: 'incomplete',
      unfinished: ["by-hand 1: It left the server's sampling/createMessage unanswered."],
    });
  },
);

test('a browser gets the report as a page', async () => {
  const response = await fetch(new URL('/report', (await listen()).url), {
    headers: { accept: 'text/html,*/*' },
  });
  expect([response.headers.get('content-type'), await response.text()]).toEqual([
    'text/html; charset=utf-8',
    expect.stringContaining('<h1>Nothing was checked'),
  ]);
});
