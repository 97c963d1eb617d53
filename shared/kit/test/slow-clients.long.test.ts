import { once } from 'node:events';
import { request } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { defineTool, textBlock } from '../src/index.ts';
import { about, serve } from './example.ts';

const MEBIBYTE = 2 ** 20;
const data = 'A'.repeat(7 * MEBIBYTE);
const inputSchema = z.object({ text: z.string().default('') });
const tools = [
  defineTool('measure', { ...about, inputSchema }, ({ text }) => ({
    content: [textBlock(`${text.length}`)],
  })),
  defineTool('photo', { ...about, inputSchema }, () => ({
    content: [{ type: 'image', mimeType: 'image/png', data }],
  })),
  defineTool('slow', { ...about, inputSchema }, async () => {
    await new Promise((resolve) => setTimeout(resolve, 1500));
    return { content: [textBlock('done')] };
  }),
];

describe.each(['legacy', 'modern'])('%s', (era) => {
  const listen = (...args) => serve({ tools }, { era, transport: 'http', args });

  /** A request whose body and reply are left to the test. `response` is undefined if the server hangs up. */
  function open(session, name, headers = {}) {
    const sent = request(session.url, {
      method: 'POST',
      agent: false,
      headers: {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...(era === 'legacy'
          ? { 'mcp-session-id': session.client.transport.sessionId }
          : { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': name }),
        ...headers,
      },
    });
    onTestFinished(() => sent.destroy());
    sent.on('error', () => {});
    const response = once(sent, 'response').then(
      ([reply]) => reply.on('error', () => {}),
      () => undefined,
    );
    return { sent, response };
  }

  const call = (id, name, args) => {
    const _meta = era === 'modern' && {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientCapabilities': {},
    };
    const params = { name, arguments: args, ...(_meta && { _meta }) };
    return JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params });
  };

  function stallUpload(session, id, headers) {
    const { sent, response } = open(session, 'measure', headers);
    sent.write(call(id, 'measure', { text: 'x'.repeat(100_000) }).slice(0, -9));
    return response;
  }

  const jsonOf = async (response) => JSON.parse((await response.toArray()).join(''));

  test.each([
    ['of a stated length', { 'content-length': 15 * MEBIBYTE }],
    ['in chunks', {}],
  ])('uploads %s count before they are read, and small calls go on', async (_, headers) => {
    const session = await listen('--max-concurrent', '2', '--max-body-megabytes', '16');
    const refused = [];
    for (const id of ['a', 'b', 'c', 'd', 'e'])
      void stallUpload(session, id, headers).then((response) => response && refused.push(response));
    await expect.poll(() => refused.length).toBe(3);
    expect(refused.map(({ statusCode }) => statusCode)).toEqual([429, 429, 429]);
    expect(await jsonOf(refused[0])).toMatchObject({
      id: expect.stringMatching(/^[a-e]$/),
      error: { message: expect.stringContaining('2 uploads are open') },
    });
    expect((await session.call('measure', { text: 'abc' })).text).toBe('3');
  });

  test('a stalled upload is timed out, and gives its place back', async () => {
    const session = await listen('--max-concurrent', '1', '--stall-seconds', '1');
    const response = await stallUpload(session, 'mine', { 'content-length': MEBIBYTE });
    expect([response.statusCode, (await jsonOf(response)).id]).toEqual([408, 'mine']);
    expect((await session.call('measure', { text: 'x'.repeat(100_000) })).text).toBe('100000');
  });

  test('with no limit on calls, uploads past 64 MiB wait and are then refused', async () => {
    const session = await listen('--stall-seconds', '4');
    const uploads = [1, 2, 3].map((id) => stallUpload(session, id, { 'content-length': 30 * MEBIBYTE }));
    expect((await Promise.race(uploads)).statusCode).toBe(503);
  });

  test('large uploads that do arrive take turns, and none is refused', async () => {
    const session = await listen();
    const replies = [1, 2, 3].map(async (id) => {
      const { sent, response } = open(session, 'measure');
      sent.write(call(`big ${id}`, 'measure', { text: 'x'.repeat(MEBIBYTE) }));
      sent.end();
      return (await (await response).toArray()).join('');
    });
    for (const reply of await Promise.all(replies)) expect(reply).toContain(`"text":"${MEBIBYTE}"`);
  });

  test('a reply that nobody reads holds its place only until it is timed out', async () => {
    const session = await listen('--max-concurrent', '1', '--stall-seconds', '1');
    const { sent, response } = open(session, 'photo');
    sent.end(call('unread', 'photo', {}));
    const unread = await response;
    await expect.poll(() => session.call('measure')).toMatchObject({ text: '0' });
    await expect(unread.toArray()).rejects.toThrow('aborted');
  });

  test('unread replies hold back further calls of that caller alone', async () => {
    const session = await listen('--stall-seconds', '3600', '--trust-proxy');
    const ask = (id, name) => {
      const { sent, response } = open(session, name, { 'x-forwarded-for': 'slow reader' });
      sent.end(call(id, name, {}));
      return response;
    };
    expect((await session.call('measure')).text).toBe('0');
    const unread = [];
    for (let id = 0; id < 3; id++) unread.push(await ask(`photo ${id}`, 'photo'));
    let isAnswered = false;
    const waiting = ask('last', 'photo').finally(() => (isAnswered = true));
    for (const text of ['a', 'b', 'c']) expect((await session.call('measure', { text })).text).toBe('1');
    expect(isAnswered).toBe(false);
    await unread[0].toArray();
    expect((await waiting).statusCode).toBe(200);
    for (const response of [...unread, await waiting]) response.destroy();
  });

  test('a burst of large replies that are read takes turns, and none is refused', async () => {
    const session = await listen();
    const results = await Promise.all(Array.from({ length: 6 }, () => session.call('photo')));
    expect(results.map(({ content }) => content[0].data.length)).toEqual(Array(6).fill(data.length));
  });

  test('a slow call is not a stalled client', async () => {
    const session = await listen('--stall-seconds', '1');
    expect((await session.call('slow')).text).toBe('done');
  });
});
