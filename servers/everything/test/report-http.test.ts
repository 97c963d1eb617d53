import { describe, expect, test } from 'vitest';
import { listen, RawHttp, rulesIn } from './start.ts';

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
    const server = await listen('--fault', 'http-429:on=ping:times=1');
    const raw = await new RawHttp(server.url).open();
    for (const _ of [1, 2]) await raw.post({ jsonrpc: '2.0', id: 'same', method: 'ping' });
    expect((await server.report()).ok).toBe(true);
  });
});
