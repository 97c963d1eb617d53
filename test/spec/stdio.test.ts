// What the specification asks on stdio, where every request shares one channel and the era outlasts a request.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { startProbeOnStdio } from './probe.ts';
import { call, envelope, initialize, META, notification, request } from './wire.ts';

const cancel = (requestId) => notification('notifications/cancelled', { requestId });

describe.each(['2025-11-25', '2026-07-28'])('%s', (revision) => {
  const isModern = revision === '2026-07-28';
  const _meta = { progressToken: 'p', ...(isModern && { ...envelope(), [`${META}logLevel`]: 'info' }) };

  async function start() {
    const probe = startProbeOnStdio();
    if (!isModern) await probe.ask(initialize(revision));
    probe.received.length = 0;
    return probe;
  }

  test('nothing of a call comes after its response', async () => {
    const { ask, received } = await start();
    const response = await ask(call(1, 'chatty', _meta));
    await sleep(50);
    expect(received.at(-1)).toBe(response);
  });

  test('nothing of a call comes after it is cancelled', async () => {
    const { ask, write, held, received } = await start();
    write(call(1, 'held', _meta));
    await expect.poll(() => held).toHaveLength(1);
    const [{ ctx, release }] = held;
    write(cancel(1));
    await expect.poll(() => ctx.signal.aborted).toBe(true);
    ctx.progress(1);
    ctx.log('error', 'late');
    release('late');
    const next = await ask(call(2, 'quick', _meta));
    expect(received).toEqual([next]);
  });
});

test('a ping is answered before the handshake', async () => {
  const { ask } = startProbeOnStdio();
  expect((await ask(request(1, 'ping'))).result).toEqual({});
});

test('a client may probe with server/discover, and fall back to initialize', async () => {
  const { ask } = startProbeOnStdio();
  const { result } = await ask(request(1, 'server/discover', { _meta: envelope() }));
  expect(result.supportedVersions).toContain('2026-07-28');
  expect((await ask(initialize('2025-06-18'))).result.protocolVersion).toBe('2025-06-18');
});

test('a malformed answer fails the question, and gets no response under an id that the client may be using', async () => {
  const { ask, write, received } = startProbeOnStdio();
  await ask(initialize('2025-11-25', { elicitation: {} }));
  const calling = ask(call('mine', 'ask'));
  await expect.poll(() => received.at(-1).method).toBe('elicitation/create');
  const { id } = received.splice(0).at(-1);
  write({ jsonrpc: '2.0', id, result: 7 });
  expect((await calling).result.isError).toBe(true);
  expect(received.filter((message) => message.id === id)).toEqual([]);
});

describe('a 2026 request owes nothing to earlier ones', () => {
  test('in its revision', async () => {
    const { ask } = startProbeOnStdio();
    await ask(call(1, 'quick', envelope()));
    const { error } = await ask(call(2, 'quick', envelope({}, '2999-01-01')));
    expect(error).toMatchObject({ code: -32022, data: { requested: '2999-01-01' } });
    expect((await ask(call(3, 'quick'))).error.code).toBe(-32602);
  });

  test('in its capabilities and its log level', async () => {
    const { ask, received } = startProbeOnStdio();
    const first = await ask(
      call(1, 'ask', { ...envelope({ elicitation: {} }), [`${META}logLevel`]: 'debug' }),
    );
    expect(first.result.resultType).toBe('input_required');
    received.length = 0;
    await ask(call(2, 'ask', envelope()));
    await ask(call(3, 'chatty', envelope()));
    expect(received.map(({ id }) => id)).toEqual([2, 3]);
    expect(JSON.stringify(received)).not.toContain('inputRequests');
  });
});

test('each subscription is tagged and cancelled by itself, and one still open at the end gets its result', async () => {
  const { ask, write, watches, received, close } = startProbeOnStdio();
  const notifications = { resourceSubscriptions: ['note://a'] };
  for (const id of ['a', 'b'])
    write(request(id, 'subscriptions/listen', { notifications, _meta: envelope() }));
  await expect.poll(() => received).toHaveLength(2);
  write(cancel('a'));
  await ask(call(1, 'quick', envelope()));
  received.length = 0;
  watches.get('note://a')();
  await expect.poll(() => received).toHaveLength(1);
  await close();
  const _meta = { [`${META}subscriptionId`]: 'b' };
  await expect
    .poll(() => received)
    .toMatchObject([
      { method: 'notifications/resources/updated', params: { _meta } },
      { id: 'b', result: { _meta } },
    ]);
});
