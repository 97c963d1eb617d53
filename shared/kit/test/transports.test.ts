import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { createRuntime } from '../src/calls/runtime.ts';
import { defineTool, textBlock } from '../src/index.ts';
import { LineReader } from '../src/stdio/line-reader.ts';
import { serveStdio } from '../src/stdio/serve.ts';
import { about, serve } from './example.ts';

const tool = (name, handler) => defineTool(name, { ...about, inputSchema: z.object({}) }, handler);
const tools = [
  tool('slow', () => sleep(100, { content: [textBlock('late')] })),
  tool('hang', () => new Promise(() => {})),
  tool('ask', async (_args, _dependencies, ctx) => ({
    content: [textBlock(String(await ctx.confirm('Sure?')))],
  })),
  tool('link', () => ({ content: [{ type: 'resource_link', name: 'a', uri: 'note://a' }] })),
];
const message = (id, method, params) => ({ jsonrpc: '2.0', id, method, params });
const call = (id, name) => message(id, 'tools/call', { name });
const cancel = (requestId) => message(undefined, 'notifications/cancelled', { requestId });
const initialize = (protocolVersion = '2025-11-25') =>
  message(0, 'initialize', {
    protocolVersion,
    capabilities: { elicitation: {} },
    clientInfo: { name: 'a', version: '1' },
  });

describe('stdio', () => {
  async function open(revision) {
    const settings = { readOnly: false, maxResultChars: 60_000, pageSize: 100 };
    const service = createRuntime(
      { name: 'a', version: '1', tools },
      () => ({}),
      settings,
      () => {},
    );
    const [input, output] = [new PassThrough(), new PassThrough()];
    const serving = serveStdio({ ...service, extension: {} }, input, output);
    onTestFinished(serving.close);
    const received = [];
    createInterface({ input: output }).on('line', (line) => received.push(JSON.parse(line)));
    const send = (value) => input.write(`${JSON.stringify(value)}\n`);
    send(initialize(revision));
    await expect.poll(() => received.pop()).toBeDefined();
    return { input, send, received, finished: serving.finished };
  }

  test('lines are the same however the stream is chopped', () => {
    const lines = fc.array(
      fc.string({ unit: 'binary', minLength: 1 }).filter((line) => !line.includes('\n')),
    );
    const property = fc.property(lines, fc.integer({ min: 1, max: 9 }), (sent, chunkSize) => {
      const seen = [];
      const reader = new LineReader(20, {
        line: (bytes) => seen.push(String(bytes)),
        oversized: () => seen.push(null),
      });
      const bytes = Buffer.from(sent.join('\n'));
      for (let at = 0; at < bytes.length; at += chunkSize) reader.push(bytes.subarray(at, at + chunkSize));
      reader.endLine();
      expect(seen).toEqual(sent.map((line) => (Buffer.byteLength(line) > 20 ? null : line)));
    });
    fc.assert(property, { seed: 2 });
  });

  test.each([
    ['first', '{"jsonrpc":"2.0","id":7,"method":"ping","params":{"id":1,"x":"', '"}}\n'],
    ['last', '{"method":"ping","params":{"id":1,"x":"', '"},"jsonrpc":"2.0","id":7}\n'],
  ])('a line over 64 MiB is refused under its id, written %s', async (_, head, tail) => {
    const { input, send, received } = await open();
    for (const part of [head, ...Array(65).fill(Buffer.alloc(2 ** 20, 'x')), tail]) input.write(part);
    send(message(8, 'ping'));
    await expect
      .poll(() => received)
      .toMatchObject([
        { id: 7, error: { code: -32600, message: expect.stringContaining('64 MiB') } },
        { id: 8, result: {} },
      ]);
  });

  test('the end of input waits for slow calls, but not for cancelled ones or for answers', async () => {
    const { input, send, received, finished } = await open();
    for (const value of [call(1, 'slow'), call(2, 'hang'), cancel(2)]) send(value);
    input.end(JSON.stringify(call(3, 'ask')));
    await finished;
    await expect
      .poll(() => received.filter(({ result }) => result).map(({ id, result }) => [id, result.isError]))
      .toEqual([
        [3, true],
        [1, undefined],
      ]);
  });

  test('2025-03-26 takes batches, and gets no content that it does not know', async () => {
    const { send, received } = await open('2025-03-26');
    send([call(1, 'slow'), 5, call(2, 'link'), call(3, 'hang'), cancel(3)]);
    await expect
      .poll(() => received)
      .toMatchObject([
        [
          { id: null, error: { code: -32600 } },
          { id: 2, result: { content: [{ type: 'text', text: 'a: note://a' }] } },
          { id: 1 },
        ],
      ]);
  });
});

describe('HTTP sessions', () => {
  const HEADERS = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };

  async function listen(...args) {
    const { url } = await serve({ tools }, { era: 'modern', transport: 'http', args });
    const headersOf = (id) => ({
      ...HEADERS,
      ...(id && { 'mcp-session-id': id, 'mcp-protocol-version': '2025-11-25' }),
    });
    const post = (id, body) =>
      fetch(url, { method: 'POST', headers: headersOf(id), body: JSON.stringify(body) });
    const get = (id, headers) => fetch(url, { headers: { ...headersOf(id), ...headers } });
    const finish = async (sending) => {
      const response = await sending;
      await response.text();
      return response;
    };
    const open = async () => (await finish(post(undefined, initialize()))).headers.get('mcp-session-id');
    const ping = async (id) => (await finish(post(id, message(1, 'ping')))).status;
    return { post, get, open, ping };
  }

  test('an idle session expires, and one with a stream open does not', async () => {
    const { get, open, ping } = await listen('--session-idle', '1');
    const [idle, listening] = [await open(), await open()];
    const stream = await get(listening);
    await sleep(1500);
    expect([await ping(idle), await ping(listening), await ping(undefined)]).toEqual([404, 200, 400]);
    await stream.body.cancel();
  });

  test('at the cap the longest idle gives way, and busy ones never do', async () => {
    const { post, get, open, ping } = await listen('--max-sessions', '2');
    const [first, second] = [await open(), await open()];
    await ping(first);
    const third = await open();
    expect([await ping(first), await ping(second), await ping(third)]).toEqual([200, 404, 200]);
    const streams = [await get(first), await get(third)];
    expect((await post(undefined, initialize())).status).toBe(503);
    await Promise.all(streams.map(({ body }) => body.cancel()));
  });

  test('a broken stream is resumed, by its own session only', async () => {
    const { post, get, open } = await listen();
    const [mine, other] = [await open(), await open()];
    const reader = (await post(mine, call(1, 'slow'))).body.getReader();
    const [, eventId] = /id: (.+)/.exec(Buffer.from((await reader.read()).value).toString());
    await reader.cancel();
    const resume = async (id) => (await get(id, { 'last-event-id': eventId })).text();
    await expect.poll(() => resume(mine)).toContain('"text":"late"');
    expect(await resume(other)).not.toContain('late');
  });

  test('cancelling a call ends its stream', async () => {
    const { post, open } = await listen();
    const id = await open();
    const stream = await post(id, call(1, 'hang'));
    await post(id, cancel(1));
    expect(await stream.text()).toContain('Request cancelled');
  });
});
