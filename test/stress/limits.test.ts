import { once } from 'node:events';
import { connect, RawClient } from '@plumbline-mcp/kit/testing';
import { describe, expect } from 'vitest';
import { CAPPED, HAS_GAUGES, MB, peakMemoryOf } from './gauges.ts';
import { LIMIT_CASES } from './limit-cases.ts';
import { bundleOf, range, report, sized, test } from './run.ts';
import { alarmsIn, brief } from './subject.ts';

const MAX_RESIDENT = 400 * MB;

function expectWithinCap(server, what) {
  expect(alarmsIn(server.stderr)).toEqual([]);
  if (!HAS_GAUGES) return;
  report(`limits: ${what}: peak memory ${Math.round(peakMemoryOf(server) / MB)} MB`);
  expect(peakMemoryOf(server)).toBeLessThan(MAX_RESIDENT);
}

for (const [server, prepare] of Object.entries(LIMIT_CASES)) {
  test(`${server} names each limit that a call passes`, async () => {
    const { cases, args, env } = await prepare();
    const session = await connect(bundleOf(server), { args, env: { ...env, ...CAPPED } });
    let slowest = 0;
    for (const [tool, given, limit] of cases) {
      const isCall = typeof tool === 'string';
      const started = performance.now();
      const answer = await (isCall ? session.call(tool, given) : tool(session)).then(
        (reply) => reply?.content?.map(({ text }) => text).join('\n'),
        (error) => error.message,
      );
      if (isCall) slowest = Math.max(slowest, performance.now() - started);
      expect.soft(answer?.slice(-1000), `${tool} ${brief(given).slice(0, 200)}`).toMatch(limit);
    }
    await session.client.ping();
    expectWithinCap(session.process, `${server}, ${cases.length} cases, slowest ${Math.round(slowest)} ms`);
  });
}

describe('a message over 64 MiB', () => {
  const megabytes = sized(65, 1024);
  const chunk = Buffer.alloc(MB, 'x');
  const [head, tail] = ['{"jsonrpc":"2.0","id":"large","method":"ping","params":{"a":"', '"}}\n'];

  test('is refused on stdio', async () => {
    const raw = new RawClient(bundleOf('time'), { env: CAPPED });
    const { stdin } = raw.process.child;
    await raw.open('legacy');
    raw.write(head);
    for (const _ of range(megabytes)) if (!stdin.write(chunk)) await once(stdin, 'drain');
    raw.write(tail);
    expect((await raw.replyTo('large')).error.message).toContain('64 MiB');
    expect((await raw.request('ping')).result).toEqual({});
    expectWithinCap(raw.process, `a line of ${megabytes} MiB`);
  });

  test('is refused on HTTP, also with no length declared', async () => {
    const session = await connect(bundleOf('time'), { transport: 'http', env: CAPPED });
    const response = await fetch(session.url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
      body: ReadableStream.from([Buffer.from(head), ...range(megabytes).map(() => chunk), Buffer.from(tail)]),
      duplex: 'half',
    });
    expect([response.status, await response.text()]).toEqual([413, expect.stringContaining('64 MiB')]);
    await session.client.ping();
    expectWithinCap(session.process, `a body of ${megabytes} MiB`);
  });
});
