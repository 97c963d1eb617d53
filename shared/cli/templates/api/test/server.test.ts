import { connect, EVERY_MODE } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { startApi } from './mock.ts';
import { tour } from './tour.ts';

const BUNDLE = new URL('../dist/main.cjs', import.meta.url);

test.each(EVERY_MODE)('each call of the tour succeeds ($era, $transport)', async (mode) => {
  const { env, calls } = await tour();
  const server = await connect(BUNDLE, { ...mode, env });
  for (const [name, args] of calls) {
    const { isError, text } = await server.call(name, args);
    expect(isError, text).toBeFalsy();
  }
});

test("our pages add up to the API's", async () => {
  const { env, tickets } = await startApi(60);
  const server = await connect(BUNDLE, { env, args: ['--max-result-chars', '1000'] });
  const seen = [];
  let cursor;
  do {
    const { structuredContent } = await server.call('list_tickets', { cursor });
    seen.push(...structuredContent.tickets);
    cursor = structuredContent.nextCursor;
  } while (cursor);
  expect(seen).toEqual(tickets);
});

test('a short 429 is waited out, and a long one is passed on', async () => {
  const { env, script } = await startApi();
  const server = await connect(BUNDLE, { env });
  script.push([429, {}, { 'retry-after': '0' }]);
  expect((await server.call('get_ticket', { id: 1 })).structuredContent.id).toBe(1);
  script.push([429, {}, { 'retry-after': '120' }]);
  expect((await server.call('get_ticket', { id: 1 })).text).toContain('Try again in 120 s');
});

test('errors give their cause, and never the token', async () => {
  const { env, script } = await startApi();
  const server = await connect(BUNDLE, { env });
  expect((await server.call('get_ticket', { id: 9 })).text).toContain('no such ticket');
  script.push([503, { error: 'down for repairs' }]);
  await expect(server.client.readResource({ uri: 'tickets://ticket/1' })).rejects.toMatchObject({
    code: -32603,
    message: expect.stringContaining('down for repairs'),
  });
  const stranger = await connect(BUNDLE, {
    env: { ...env, TICKETS_TOKEN: 'wrong-token' },
    args: ['--log-level', 'debug'],
  });
  const { text } = await stranger.call('list_tickets');
  expect(text).toContain('401');
  expect(text + stranger.process.stderr).not.toContain('wrong-token');
});

test.each([
  ['accept', {}, 2],
  ['decline', { confirmed: true }, 3],
  ['cancel', {}, 3],
  ['cancel', { confirmed: true }, 2],
  [undefined, {}, 3],
])('a delete that the user answers with %s, and %j, leaves %i tickets', async (action, args, left) => {
  const { env, tickets } = await startApi();
  const server = await connect(BUNDLE, { env, elicit: action && (() => ({ action, content: {} })) });
  await server.call('delete_ticket', { id: 1, ...args });
  expect(tickets).toHaveLength(left);
});

test('the card of a ticket is an MCP App', async () => {
  const { client } = await connect(BUNDLE, { env: (await startApi()).env });
  const { _meta } = (await client.listTools()).tools.find(({ name }) => name === 'get_ticket');
  expect((await client.readResource({ uri: _meta.ui.resourceUri })).contents[0].text).toContain(
    'ui/initialize',
  );
});
