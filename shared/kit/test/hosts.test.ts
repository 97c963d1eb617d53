import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { definePrompt, defineTool, textBlock, userMessage } from '../src/index.ts';
import { EVERY_MODE } from '../src/testing/index.ts';
import { about, serve } from './example.ts';

const outputSchema = z.object({ limit: z.int() });
const size = defineTool(
  'size',
  { ...about, inputSchema: z.object({}), outputSchema },
  (_args, _dependencies, { budget }) => ({ structuredContent: { limit: budget.limit } }),
);
const picture = defineTool(
  'picture',
  { ...about, inputSchema: z.object({ bytes: z.int() }) },
  ({ bytes }) => ({
    content: [{ type: 'image', mimeType: 'image/png', data: 'A'.repeat(bytes) }],
  }),
);
const attach = definePrompt('attach', { ...about, argsSchema: z.object({}) }, () => ({
  messages: [
    userMessage(textBlock('Review this.')),
    userMessage({ type: 'resource', resource: { uri: 'file:///a', text: 'The file.' } }),
  ],
}));
const start = (options) => serve({ tools: [size, picture], prompts: [attach] }, options);
const limitOf = async (options) => JSON.parse((await (await start(options)).call('size')).text).limit;

describe.each(EVERY_MODE)('$era, $transport', (mode) => {
  test("a known client's name picks its size, and leaves the tool list as it is", async () => {
    const [known, other] = [await start({ ...mode, name: 'claude-code' }), await start(mode)];
    expect((await known.call('size')).structuredContent).toEqual({ limit: 36_000 });
    expect((await other.call('size')).structuredContent).toEqual({ limit: 60_000 });
    expect((await known.client.listTools()).tools).toEqual((await other.client.listTools()).tools);
  });

  test('--client gives text alone to a host that would show escaped JSON', async () => {
    const session = await start({ ...mode, args: ['--client', 'codex'] });
    expect((await session.client.listTools()).tools[0]).not.toHaveProperty('outputSchema');
    expect(await session.call('size')).not.toHaveProperty('structuredContent');
  });
});

test.each([
  [['--client', 'none'], 60_000],
  [['--client', 'gemini'], 38_000],
  [['--max-result-chars', '60000'], 60_000],
  [[], 11_000],
])("%j overrides what the client's name picks", async (args, limit) => {
  expect(await limitOf({ name: 'codex-mcp-client', args })).toBe(limit);
});

test("a result over the host's total is an error that says so", async () => {
  const session = await start({ args: ['--client', 'claude-desktop'] });
  expect((await session.call('picture', { bytes: 1_000_000 })).isError).toBeFalsy();
  expect(await session.call('picture', { bytes: 1_048_576 })).toMatchObject({
    isError: true,
    text: expect.stringContaining('1048576'),
  });
});

test("a host that reads only a prompt's first message gets all the text there", async () => {
  const messagesFor = async (name) =>
    (await (await start({ name })).client.getPrompt({ name: 'attach' })).messages;
  expect(await messagesFor('gemini-cli-mcp-client')).toEqual([userMessage('Review this.\n\nThe file.')]);
  expect(await messagesFor('other')).toHaveLength(2);
});
