// What Streamable HTTP asks of a server from 2025-03-26 to 2025-11-25.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { startProbe } from './probe.ts';
import { call, initialize, notification, openSession, request, send } from './wire.ts';

async function start(revision, capabilities) {
  const probe = await startProbe();
  return { ...probe, session: await openSession(probe.url, revision, capabilities) };
}

const ping = request(1, 'ping');
const methodsOf = ({ messages }) => messages.map(({ method }) => method ?? 'response');

describe('a session', () => {
  test.each([
    ['2024-11-05', '2024-11-05'],
    ['2025-03-26', '2025-03-26'],
    ['2025-06-18', '2025-06-18'],
    ['2025-11-25', '2025-11-25'],
    ['2023-01-01', '2025-11-25'],
  ])('asked for in %s speaks %s, and has an id of visible ASCII', async (asked, agreed) => {
    const { session } = await start(asked);
    expect(session.opened.last.result.protocolVersion).toBe(agreed);
    expect(session.id).toMatch(/^[\x21-\x7e]{32,}$/);
  });

  test('is needed, is opened once, and is gone with its streams after DELETE', async () => {
    const { session } = await start();
    expect((await session.post(ping, { 'mcp-session-id': null })).status).toBe(400);
    expect((await session.get({ 'mcp-session-id': null })).status).toBe(405);
    expect((await session.post(initialize('2025-11-25'))).status).toBe(400);
    const stream = await session.get();
    expect((await session.end()).status).toBe(200);
    await stream.ended;
    const after = [await session.post(ping), await session.get(), await session.end()];
    expect(after.map(({ status }) => status)).toEqual([404, 404, 404]);
  });

  test('that cannot be opened or found is refused under the id of the request', async () => {
    const { url, session } = await start();
    const malformed = await (await send(url, 'POST', request(1, 'initialize'))).ended;
    expect(malformed.last).toMatchObject({ id: 1, error: { code: -32602 } });
    expect((await session.post(ping, { 'mcp-session-id': 'gone' })).last.id).toBe(1);
  });

  test('does without the version header, but refuses a version that it does not know', async () => {
    const { session } = await start();
    expect((await session.post(ping, { 'mcp-protocol-version': null })).last.result).toEqual({});
    const headers = { 'mcp-protocol-version': '1999-01-01' };
    const replies = [
      await session.post(ping, headers),
      await session.get(headers),
      await session.end(headers),
    ];
    expect(replies.map(({ status }) => status)).toEqual([400, 400, 400]);
    expect((await session.post(ping, { 'mcp-protocol-version': 'latest' })).status).toBe(400);
  });
});

describe('a POST', () => {
  test('of a notification or a response gets 202 and no body', async () => {
    const { session } = await start();
    const bodies = [
      notification('notifications/unheard-of'),
      notification('notifications/cancelled', { requestId: 'never sent' }),
      notification('notifications/cancelled', { requestId: {} }),
      { jsonrpc: '2.0', id: 'never asked', result: {} },
    ];
    for (const body of bodies) expect(await session.post(body)).toMatchObject({ status: 202, text: '' });
  });

  test.each([0, -1, '', '1', 2 ** 53 - 1])('of a request is answered under its id, %j', async (id) => {
    const { session } = await start();
    const reply = await session.post(call(id, 'quick'));
    expect(reply.headers.get('content-type')).toMatch(/^(application\/json|text\/event-stream)/);
    expect(reply.messages).toEqual([
      { jsonrpc: '2.0', id, result: { content: [{ type: 'text', text: 'done' }] } },
    ]);
  });

  test('that is no message gets 400', async () => {
    const { session } = await start();
    for (const body of [{ ...ping, id: null }, { ...ping, id: 1.5 }, { ...ping, jsonrpc: '1.0' }, 7, null]) {
      expect([body, (await session.post(body)).status]).toEqual([body, 400]);
    }
  });

  test.each([
    ['no/such', {}, -32601],
    ['server/discover', {}, -32601],
    ['tools/call', { name: 'no-such' }, -32602],
    ['tools/call', { name: 'quick', arguments: 'text' }, -32602],
    ['tools/call', {}, -32602],
    ['tools/list', { cursor: 'made up' }, -32602],
    ['tools/list', { cursor: 7 }, -32602],
    ['resources/list', { cursor: 'made up' }, -32602],
    ['resources/read', { uri: 'nowhere://a' }, -32002],
    ['resources/read', {}, -32602],
    ['prompts/get', { name: 'no-such' }, -32602],
    ['prompts/get', { name: 'greet' }, -32602],
    [
      'completion/complete',
      { ref: { type: 'ref/prompt', name: 'no-such' }, argument: { name: 'a', value: '' } },
      -32602,
    ],
    ['completion/complete', {}, -32602],
    ['logging/setLevel', { level: 'loud' }, -32602],
  ])('of %s with %j gets %i', async (method, params, code) => {
    const { session } = await start();
    const reply = await session.post(request(1, method, params));
    expect([reply.status, reply.last.error.code]).toEqual([200, code]);
  });

  test('may be a batch in 2025-03-26', async () => {
    const { session } = await start('2025-03-26');
    const unanswered = notification('notifications/unheard-of');
    const { messages } = await session.post([ping, unanswered, call(2, 'quick')]);
    expect(messages.map(({ id }) => id).sort()).toEqual([1, 2]);
    expect((await session.post([unanswered])).status).toBe(202);
  });

  test('that asks for a task is served as usual, since tasks are not declared', async () => {
    const { session } = await start();
    const { last } = await session.post(request(1, 'tools/call', { name: 'quick', task: { ttl: 1000 } }));
    expect(last.result.content[0].text).toBe('done');
  });

  test('from a foreign page gets 403, like every other method', async () => {
    const { session } = await start();
    const headers = { origin: 'https://other.example' };
    const replies = [
      await session.post(ping, headers),
      await session.get(headers),
      await session.end(headers),
    ];
    expect(replies.map(({ status }) => status)).toEqual([403, 403, 403]);
  });
});

describe('streams', () => {
  test("a call's messages come on its own stream, and none after its response", async () => {
    const { session } = await start();
    const standing = await session.get();
    expect(standing.headers.get('content-type')).toMatch(/^text\/event-stream/);
    await session.post(request(1, 'logging/setLevel', { level: 'warning' }));
    const { messages } = await session.post(call(2, 'chatty', { progressToken: 0 }));
    expect(messages).toMatchObject([
      { params: { progressToken: 0, progress: 1 } },
      { params: { progressToken: 0, progress: 2 } },
      { params: { level: 'error', data: 'high' } },
      { id: 2 },
    ]);
    await sleep(50);
    expect(methodsOf(standing)).not.toContain('notifications/progress');
  });

  test('a question comes on the stream of its call, and a POST answers it', async () => {
    const { session } = await start('2025-11-25', { elicitation: {} });
    const stream = await session.start(call(1, 'ask'));
    const [{ id, method }] = await stream.first(1);
    expect(method).toBe('elicitation/create');
    await session.post({ jsonrpc: '2.0', id, result: { action: 'accept', content: {} } });
    expect((await stream.ended).last.result.content[0].text).toBe('true');
  });

  test('an update comes on the newest standing stream only', async () => {
    const { session, watches } = await start();
    const streams = [await session.get(), await session.get()];
    await session.post(request(1, 'resources/subscribe', { uri: 'note://a' }));
    watches.get('note://a')();
    await session.post(ping);
    await expect.poll(() => streams.map(methodsOf)).toEqual([[], ['notifications/resources/updated']]);
    expect(streams.map(({ status }) => status)).toEqual([200, 200]);
  });

  test('a broken connection cancels nothing, and resuming gives the rest of that stream alone', async () => {
    const { session, held } = await start();
    const broken = await session.start(call(1, 'held', { progressToken: 'p' }));
    await expect.poll(() => held).toHaveLength(1);
    held[0].ctx.progress(1);
    await broken.first(1);
    broken.abort();
    const other = await session.post(call(2, 'chatty'));
    held[0].ctx.progress(2);
    const resumed = await session.get({ 'last-event-id': broken.events.at(-1).id });
    expect(held[0].ctx.signal.aborted).toBe(false);
    held[0].release('late');
    expect((await resumed.ended).messages).toMatchObject([{ params: { progress: 2 } }, { id: 1 }]);
    const ids = [broken, other, resumed].flatMap(({ events }) => events.flatMap(({ id }) => id ?? []));
    expect(ids).toEqual([...new Set(ids)]);
  });

  test('a slow call opens with an empty event to resume from, which only 2025-11-25 can read', async () => {
    for (const revision of ['2025-06-18', '2025-11-25']) {
      const { session, held } = await start(revision);
      const stream = await session.start(call(1, 'held'));
      await expect.poll(() => held).toHaveLength(1);
      held[0].release('late');
      const empty = (await stream.ended).events.filter(({ id, data }) => id && !data);
      expect(empty).toHaveLength(revision === '2025-11-25' ? 1 : 0);
    }
  });

  test('cancelling stops the work, and no result follows', async () => {
    const { session, held } = await start();
    const stream = await session.start(call(1, 'held'));
    await expect.poll(() => held).toHaveLength(1);
    await session.post(notification('notifications/cancelled', { requestId: 1 }));
    await expect.poll(() => held[0].ctx.signal.aborted).toBe(true);
    held[0].release('late');
    expect((await stream.ended).text).not.toContain('late');
  });

  test('two sessions may use the same request id at once', async () => {
    const { url, session, held } = await start();
    const streams = [];
    for (const client of [session, await openSession(url)]) {
      streams.push(await client.start(call(1, 'held')));
      await expect.poll(() => held).toHaveLength(streams.length);
    }
    for (const [index, { release }] of held.entries()) release(index);
    for (const [index, { ended }] of streams.entries()) {
      expect((await ended).messages).toMatchObject([{ result: { content: [{ text: String(index) }] } }]);
    }
  });
});

test('other methods get 405', async () => {
  const { url, session } = await start();
  const reply = await send(url, 'PUT', ping, { 'mcp-session-id': session.id });
  expect([reply.status, reply.headers.get('allow')]).toEqual([405, expect.stringContaining('POST')]);
});
