// What Streamable HTTP asks of a server in 2026-07-28.
import { describe, expect, test } from 'vitest';
import { startProbe } from './probe.ts';
import { call, META, notification, request, send, stateless } from './wire.ts';

async function start(capabilities) {
  const probe = await startProbe();
  return { ...probe, client: stateless(probe.url, capabilities) };
}

const base64 = (text) => `=?base64?${Buffer.from(text).toString('base64')}?=`;
const quick = call(1, 'quick');
const refusalOf = ({ status, last }) => [status, last.id, last.error?.code];

describe('a request is refused', () => {
  test.each([
    { 'mcp-protocol-version': null },
    { 'mcp-protocol-version': '2025-11-25' },
    { 'mcp-method': null },
    { 'mcp-method': 'tools/list' },
    { 'mcp-method': 'Tools/Call' },
    { 'mcp-name': null },
    { 'mcp-name': 'held' },
    { 'mcp-name': base64('held') },
    { 'mcp-name': '=?base64?!?=' },
    { 'mcp-name': base64('quick').replace('base64', 'BASE64') },
  ])('with the headers %j', async (headers) => {
    const { client } = await start();
    expect(refusalOf(await client.post(quick, headers))).toEqual([400, 1, -32020]);
  });

  test('if its Mcp-Name is not its prompt or its URI', async () => {
    const { client } = await start();
    for (const [method, params] of [
      ['prompts/get', { name: 'greet' }],
      ['resources/read', { uri: 'note://a' }],
    ]) {
      const reply = await client.post(request(1, method, params), { 'mcp-name': 'other' });
      expect(refusalOf(reply)).toEqual([400, 1, -32020]);
    }
  });

  test.each([
    { [`${META}protocolVersion`]: undefined },
    { [`${META}clientCapabilities`]: undefined },
    { [`${META}clientCapabilities`]: 'all' },
    { [`${META}logLevel`]: 'loud' },
  ])('with the envelope %o', async (_meta) => {
    const { client } = await start();
    expect(refusalOf(await client.post(call(1, 'quick', _meta)))).toEqual([400, 1, -32602]);
  });

  test.each(['2999-01-01', '1999-01-01'])('in revision %s, and told which there are', async (requested) => {
    const { client } = await start();
    const asking = call(1, 'quick', { [`${META}protocolVersion`]: requested });
    const reply = await client.post(asking, { 'mcp-protocol-version': requested });
    expect(refusalOf(reply)).toEqual([400, 1, -32022]);
    expect(reply.last.error.data).toEqual({ requested, supported: expect.arrayContaining(['2026-07-28']) });
  });

  test.each(['no/such', 'initialize', 'ping', 'logging/setLevel', 'resources/subscribe'])(
    'for %s, which this revision lacks',
    async (method) => {
      const { client } = await start();
      expect(refusalOf(await client.post(request(1, method)))).toEqual([404, 1, -32601]);
    },
  );

  test('in a batch, or with a null id', async () => {
    const { url, client } = await start();
    expect((await send(url, 'POST', [quick], { 'mcp-protocol-version': '2026-07-28' })).status).toBe(400);
    expect((await client.post({ ...quick, id: null })).status).toBe(400);
  });

  test.each([
    ['tools/call', { name: 'no-such' }],
    ['tools/call', { name: 'quick', arguments: 'text' }],
    ['tools/list', { cursor: 7 }],
    ['prompts/list', { cursor: 'made up' }],
    ['prompts/get', { name: 'greet' }],
    ['resources/read', { uri: 'nowhere://a' }],
    ['completion/complete', {}],
    ['subscriptions/listen', { notifications: { resourceSubscriptions: 'note://a' } }],
  ])('as %s with %j', async (method, params) => {
    const { client } = await start();
    expect((await client.post(request(1, method, params))).last.error.code).toBe(-32602);
  });
});

test('there are no sessions: their headers are ignored, and GET and DELETE get 405', async () => {
  const { url, client } = await start();
  const reply = await client.post(quick, { 'mcp-session-id': 'stale', 'last-event-id': '7' });
  expect([reply.status, reply.headers.get('mcp-session-id')]).toEqual([200, null]);
  for (const method of ['GET', 'DELETE']) {
    expect((await send(url, method, undefined, { 'mcp-protocol-version': '2026-07-28' })).status).toBe(405);
  }
});

test('a notification gets 202 and no body', async () => {
  const { client } = await start();
  const reply = await client.post(notification('notifications/cancelled', { requestId: 7 }));
  expect(reply).toMatchObject({ status: 202, text: '' });
});

test('a name may come in Base64', async () => {
  const { client } = await start();
  const uri = 'note://Zürich';
  const { last } = await client.post(request(1, 'resources/read', { uri }), { 'mcp-name': base64(uri) });
  expect(last.result.contents).toMatchObject([{ uri }]);
});

test.each([
  ['server/discover', {}, true],
  ['tools/list', {}, true],
  ['prompts/list', {}, true],
  ['resources/list', {}, true],
  ['resources/templates/list', {}, true],
  ['resources/read', { uri: 'note://a' }, true],
  ['tools/call', { name: 'quick' }, false],
  ['prompts/get', { name: 'greet', arguments: { name: 'Ann' } }, false],
])(
  'the result of %s has its type, the server, and cache hints if they are due',
  async (method, params, isDue) => {
    const { client } = await start();
    const { id, result } = (await client.post(request('a', method, params))).last;
    expect([id, result.resultType, result._meta[`${META}serverInfo`].name]).toEqual([
      'a',
      'complete',
      'probe',
    ]);
    expect([result.ttlMs >= 0, ['public', 'private'].includes(result.cacheScope)]).toEqual([isDue, isDue]);
  },
);

describe('a call', () => {
  test('gets progress and log messages only if it asks, whatever an earlier call asked', async () => {
    const { client } = await start();
    const reply = await client.post(
      call(1, 'chatty', { progressToken: 'p', [`${META}logLevel`]: 'warning' }),
    );
    expect(reply.messages).toMatchObject([
      { params: { progressToken: 'p', progress: 1 } },
      { params: { progressToken: 'p', progress: 2 } },
      { params: { level: 'error', data: 'high' } },
      { id: 1 },
    ]);
    expect(reply.headers.get('x-accel-buffering')).toBe('no');
    expect(reply.events.filter(({ id }) => id)).toEqual([]);
    expect((await client.post(call(2, 'chatty'))).messages).toMatchObject([{ id: 2 }]);
  });

  test('is cancelled when its client goes, and one with the same id is not', async () => {
    const { client, held } = await start();
    const replies = [];
    for (const index of [0, 1]) {
      const starting = client.start(call(1, 'held', { progressToken: 'p' }));
      await expect.poll(() => held[index]).toBeDefined();
      held[index].ctx.progress(1);
      replies.push(await starting);
    }
    replies[0].abort();
    await expect.poll(() => held.map(({ ctx }) => ctx.signal.aborted)).toEqual([true, false]);
    held[1].release('late');
    expect((await replies[1].ended).last.result.content[0].text).toBe('late');
  });

  test('asks in its result, asks again until it is answered, and never asks what was not declared', async () => {
    const { url, client } = await start({ elicitation: {} });
    const ask = (inputResponses) => request(1, 'tools/call', { name: 'ask', inputResponses });
    const { messages } = await client.post(ask());
    expect(messages).toMatchObject([{ result: { resultType: 'input_required' } }]);
    const { inputRequests } = messages[0].result;
    const [key] = Object.keys(inputRequests);
    const yes = { action: 'accept', content: {} };
    expect((await client.post(ask({ other: yes }))).last.result.inputRequests).toEqual(inputRequests);
    expect((await client.post(ask({ [key]: yes, other: yes }))).last.result.content[0].text).toBe('true');
    expect(refusalOf(await stateless(url).post(ask()))).toEqual([400, 1, -32021]);
  });
});

test('a listen stream is acknowledged first, carries only what it asked for, and ends its watches', async () => {
  const { client, watches } = await start();
  const listen = (id, uri) => {
    const notifications = { toolsListChanged: true, resourceSubscriptions: [uri, 'nowhere://a'] };
    return client.start(request(id, 'subscriptions/listen', { notifications }));
  };
  const streams = { a: await listen('a', 'note://a'), b: await listen('b', 'note://b') };
  await client.post(call(1, 'chatty', { progressToken: 'p', [`${META}logLevel`]: 'debug' }));
  for (const changed of watches.values()) changed();
  for (const [id, stream] of Object.entries(streams)) {
    const [uri, _meta] = [`note://${id}`, { [`${META}subscriptionId`]: id }];
    expect(await stream.first(2)).toEqual([
      notification('notifications/subscriptions/acknowledged', {
        _meta,
        notifications: { resourceSubscriptions: [uri] },
      }),
      notification('notifications/resources/updated', { _meta, uri }),
    ]);
  }
  streams.a.abort();
  await expect.poll(() => [...watches.keys()]).toEqual(['note://b']);
});
