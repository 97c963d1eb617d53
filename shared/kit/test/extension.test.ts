import { PassThrough } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { EVERY_MODE } from '../src/testing/index.ts';
import { serve } from './example.ts';

const capabilities = { tools: { listChanged: true } };

describe.each(EVERY_MODE)('$era, $transport', (mode) => {
  test('onServer adds middleware', async () => {
    const tool = { name: 'added', inputSchema: { type: 'object' } };
    const extension = { onServer: (server) => server.use('tools/list', async () => ({ tools: [tool] })) };
    const { client } = await serve({}, { ...mode, extension });
    expect((await client.listTools()).tools).toEqual([tool]);
  });

  test('a lasting connection can be told that a list changed', async () => {
    const connections = [];
    const onConnect = (connection) => {
      connections.push(connection);
      return () => {};
    };
    const { client } = await serve({ capabilities }, { ...mode, extension: { onConnect } });
    let heard = 0;
    client.setNotificationHandler('notifications/tools/list_changed', () => void heard++);
    if (mode.era === 'modern') await client.listen({ toolsListChanged: true });
    expect(connections).toHaveLength(1);
    await expect.poll(() => connections[0].sendListChanged('tools') ?? heard).toBeGreaterThan(0);
  });

  test('a pinned revision turns the other era away', async () => {
    const [own, other] = mode.era === 'legacy' ? ['2025-03-26', '2026-07-28'] : ['2026-07-28', '2025-03-26'];
    const { client } = await serve({}, { ...mode, extension: { revision: own } });
    expect(client.getNegotiatedProtocolVersion()).toBe(own);
    await expect(serve({}, { ...mode, extension: { revision: other } })).rejects.toThrow(/version/i);
  });
});

test('the end of a session runs what onConnect returned', async () => {
  const left = [];
  const extension = { onConnect: (connection) => () => left.push(connection.id) };
  const { client } = await serve({}, { transport: 'http', extension });
  const { sessionId } = client.transport;
  await client.transport.terminateSession();
  expect(left).toEqual([sessionId]);
});

test('wrapStdio sees the bytes', async () => {
  let seen = '';
  const wrapStdio = ({ input, output }) => ({
    input: input.pipe(new PassThrough()).on('data', (chunk) => {
      seen += chunk;
    }),
    output,
  });
  await serve({}, { extension: { wrapStdio } });
  expect(seen).toContain('"tools/list"');
});

test('wrapHttp may write a response by hand', async () => {
  const wrapHttp = async (exchange, next) => {
    if (exchange.path !== '/x') return next(exchange);
    exchange.outgoing.writeHead(200).write('by ');
    setTimeout(() => exchange.outgoing.end('hand'), 20);
  };
  const { url } = await serve({}, { transport: 'http', extension: { wrapHttp } });
  expect(await (await fetch(new URL('/x', url))).text()).toBe('by hand');
});

test('wrapHttp adds routes, behind the Origin check', async () => {
  const wrapHttp = async (exchange, next) => (exchange.path === '/x' ? new Response('x') : next(exchange));
  const { url } = await serve({}, { transport: 'http', extension: { wrapHttp } });
  expect(await (await fetch(new URL('/x', url))).text()).toBe('x');
  expect((await fetch(new URL('/x', url), { headers: { origin: 'https://other.example' } })).status).toBe(
    403,
  );
});
