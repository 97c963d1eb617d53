import { setTimeout as sleep } from 'node:timers/promises';
import { cleanExit, connectToUrl, EVERY_MODE } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { listen, RawHttp, read, start } from './start.ts';

describe.each(EVERY_MODE)('$era, $transport', (mode) => {
  test('progress, and cancellation', async () => {
    const session = await start(mode);
    const steps = [];
    const onprogress = ({ progress, total }) => steps.push(`${progress}/${total}`);
    const { text } = await session.call(
      'trigger-long-running-operation',
      { duration: 0.06, steps: 3 },
      { onprogress },
    );
    expect(text).toBe('Long running operation completed. Duration: 0.06 seconds, Steps: 3.');
    expect(steps).toEqual(['1/3', '2/3', '3/3']);

    const stop = new AbortController();
    const options = { signal: stop.signal, onprogress: () => stop.abort() };
    await expect(
      session.call('trigger-long-running-operation', { duration: 600, steps: 10_000 }, options),
    ).rejects.toThrow();
    expect(await session.close()).toBe(cleanExit(mode));
  });

  test('logging at the level that the client asks for', async () => {
    const { client, logs } = await start(mode);
    if (mode.era === 'legacy') await client.setLoggingLevel('error');
    const _meta = mode.era === 'modern' ? { 'io.modelcontextprotocol/logLevel': 'error' } : undefined;
    await client.callTool({ name: 'trigger-log-messages', _meta });
    await expect
      .poll(() => logs.map(({ level }) => level))
      .toEqual(['error', 'critical', 'alert', 'emergency']);
  });
});

test('nothing is sent unasked, and a seed repeats the rest', async () => {
  const run = async (seed) => {
    const elicit = () => ({ action: 'decline' });
    const session = await start({
      args: ['--seed', seed],
      elicit,
      capabilities: { elicitation: { url: {} } },
    });
    await sleep(100);
    expect(session.logs).toEqual([]);
    await session.client.setLoggingLevel('debug');
    await session.call('toggle-simulated-logging', { intervalMs: 10 });
    const simulated = () => session.logs.filter(({ data }) => typeof data === 'string');
    await expect.poll(() => simulated().length).toBeGreaterThan(10);
    const link = await session.call('trigger-url-elicitation', { url: 'https://example.com/' });
    return [simulated().slice(0, 10), link.text, await read(session, 'demo://resource/dynamic/text/1')];
  };
  const [first, again, other] = await Promise.all(['1', '1', '2'].map(run));
  expect(again).toEqual(first);
  expect(other[0]).not.toEqual(first[0]);
});

test("one session's toggles and lists leave another's alone", async () => {
  const { url } = await listen();
  const [mine, other] = [await connectToUrl(url), await connectToUrl(url)];
  await mine.call('trigger-list-change', { list: 'tools' });
  await mine.call('toggle-subscriber-updates');
  expect((await other.client.listTools()).tools.map(({ name }) => name)).not.toContain('added-tool');
  expect((await other.call('toggle-subscriber-updates')).text).toMatch(/^Started/);
});

test('cache hints', async () => {
  const { url } = await listen('--list-ttl', '5000');
  const raw = new RawHttp(url, 'modern');
  expect((await raw.request('prompts/list')).result).toMatchObject({ ttlMs: 5000, cacheScope: 'private' });
  const uri = 'demo://resource/static/document/features.md';
  expect((await raw.request('resources/read', { uri })).result).toMatchObject({
    ttlMs: 3_600_000,
    cacheScope: 'public',
  });
  const caching = await connectToUrl(url, { era: 'modern' });
  for (const _ of [1, 2])
    expect((await read(caching, 'demo://resource/cached')).text).toBe('Reads so far: 1');
});

test('arguments marked x-mcp-header must be mirrored', async () => {
  const { url } = await listen();
  const { text } = await (
    await connectToUrl(url, { era: 'modern' }).then(async (session) => {
      await session.client.listTools();
      return session;
    })
  ).call('echo-headers', { region: 'Zürich', priority: 2 });
  expect(JSON.parse(text)).toEqual({
    'mcp-param-region': '=?base64?WsO8cmljaA==?=',
    'mcp-param-priority': '2',
  });
  const raw = new RawHttp(url, 'modern');
  for (const [args, headers, status] of [
    [{ region: 'a' }, { 'mcp-param-region': 'b' }, 400],
    [{ region: 'Zürich' }, { 'mcp-param-region': 'Zürich' }, 400],
    [{ region: ['a'] }, { 'mcp-param-region': 'a' }, 400],
    [{ region: 'a', priority: 2 }, { 'mcp-param-region': 'a', 'mcp-param-priority': '0x2' }, 400],
    [{ region: 'a', priority: 2 }, { 'mcp-param-region': 'a', 'mcp-param-priority': '2.0' }, 200],
    [{ region: 'a', priority: null }, { 'mcp-param-region': 'a' }, 200],
  ]) {
    const reply = await raw.call('echo-headers', args, headers);
    expect([args, reply.status, reply.error?.code]).toEqual([
      args,
      status,
      status === 400 ? -32020 : undefined,
    ]);
  }
});
