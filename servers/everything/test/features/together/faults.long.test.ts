import { setTimeout as sleep } from 'node:timers/promises';
import { SSEClientTransport } from '@modelcontextprotocol/client';
import { Session } from '@plumbline-mcp/kit/client';
import { EVERY_MODE } from '@plumbline-mcp/kit/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listen, RawHttp, start } from '../../start.ts';

const ECHO = { name: 'echo', arguments: { message: 'héllo' } };
const flags = (...faults) => faults.flatMap((fault) => ['--fault', fault]);

describe.each(EVERY_MODE)('$era, $transport', (mode) => {
  test('results that are missing, wrong or too large', async () => {
    const args = flags(
      'no-answer:on=echo:times=1',
      'bad-schema:on=get-structured-content',
      'bad-schema:on=get-sum',
      'oversized:on=greet:bytes=100000',
    );
    const session = await start({ ...mode, args });
    await expect(session.call('echo', { message: 'a' }, { timeout: 500 })).rejects.toThrow('timed out');
    expect((await session.call('echo', { message: 'b' })).text).toBe('Echo: b');
    await expect(session.call('get-structured-content', { location: 'Chicago' })).rejects.toThrow(
      'output schema',
    );
    await expect(session.call('get-sum', { a: 1, b: 2 })).rejects.toThrow('Invalid result');
    expect((await session.call('greet', { name: 'a' })).content[1].text).toHaveLength(100_000);
  });
});

describe('on the wire', () => {
  test('HTTP+SSE gets faults too', async () => {
    const { url } = await listen(...flags('split,not-json', 'http-500:times=1', 'expired-session:on=greet'));
    const session = new Session({});
    await session.connect(new SSEClientTransport(new URL('/sse', url)));
    onTestFinished(() => session.client.close());
    await expect(session.call('echo', ECHO.arguments)).rejects.toThrow('500');
    expect((await session.call('echo', ECHO.arguments)).text).toBe('Echo: héllo');
    await expect(session.call('greet', { name: 'a' })).rejects.toThrow('404');
  });
});

test('an expired session stays expired, and a new one works', async () => {
  const server = await listen(...flags('expired-session:after=1:times=1'));
  const raw = await new RawHttp(server.url).open();
  const status = async (client) => (await client.request('tools/call', ECHO)).status;
  expect([await status(raw), await status(raw), await status(await new RawHttp(server.url).open())]).toEqual([
    200, 404, 200,
  ]);
  expect((await server.report()).findingCount).toBe(0);
  await sleep(1100);
  expect(await status(raw)).toBe(404);
  expect((await server.report()).clients[0].findings).toMatchObject([{ rule: 'session-not-renewed' }]);
});
