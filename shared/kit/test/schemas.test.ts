import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { ADDS, defineResource, defineTool, textBlock } from '../src/index.ts';
import { about, aboutResource, serve } from './example.ts';

const echo = (shape, config) =>
  defineTool('run', { ...about, inputSchema: z.object(shape), ...config }, (args) => ({
    content: [textBlock(JSON.stringify(args))],
  }));

const tree = z.object({
  name: z.string(),
  get children() {
    return z.array(tree).optional();
  },
});

test.each([
  [z.string().nullable().optional(), null, { field: null }],
  [z.string().optional(), null, {}],
  [z.coerce.number().default(7), null, { field: 7 }],
  [z.int().min(1).default(5), 0, { field: 5 }],
  [z.int().min(0).default(5), 0, { field: 0 }],
  [z.int().nullable(), '3', { field: 3 }],
  [z.enum(['a']).optional(), '', {}],
  [z.string().optional(), '', { field: '' }],
  [z.union([z.string(), z.int()]), '3', { field: '3' }],
  [
    z.discriminatedUnion('kind', [z.object({ kind: z.literal('a') }), z.object({ kind: z.literal('b') })]),
    { kind: 'b' },
  ],
  [z.tuple([z.int(), z.string()]), '[1,"a"]', { field: [1, 'a'] }],
  [z.record(z.string(), z.int().nullable()), { a: null }],
  [tree, { name: 'a', children: [{ name: 'b' }] }],
  [z.object({ id: z.int() }).meta({ id: 'Named' }), { id: 1 }],
  [z.coerce.date(), '2027-03-14', { field: '2027-03-14T00:00:00.000Z' }],
  [z.string().transform((text) => text.length), 'abc', { field: 3 }],
  [z.string().refine(async (text) => text === 'a'), 'a'],
])('any zod schema is listed, and gets its value: %#', async (field, given, expected = { field: given }) => {
  const session = await serve({ tools: [echo({ field })] });
  expect(JSON.parse((await session.call('run', { field: given })).text)).toEqual(expected);
});

describe('results', () => {
  const returning = (structuredContent) =>
    serve({
      tools: [
        defineTool(
          'run',
          {
            ...about,
            inputSchema: z.object({}),
            outputSchema: z.object({ rows: z.array(z.object({ id: z.int() })) }),
          },
          () => ({ structuredContent }),
        ),
      ],
    });

  test.each([[{ rows: [{ id: 'one' }] }], [undefined]])('%j is an error under an id', async (value) => {
    const session = await returning(value);
    const { isError, text } = await session.call('run');
    expect([isError, text]).toEqual([true, expect.stringContaining(session.stderr[0].errorId)]);
    expect(session.stderr[0].stack).toContain('does not fit its outputSchema');
  });

  test('the test client flags a field that is not declared', async () => {
    await expect((await returning({ rows: [{ id: 1, secret: 2 }] })).call('run')).rejects.toThrow(
      'rows.secret',
    );
  });

  test('an ignored argument is named in both forms', async () => {
    const { content, structuredContent } = await (await returning({ rows: [] })).call('run', {
      dryRun: true,
    });
    expect([content.at(-1).text, structuredContent.ignoredArguments]).toEqual([
      'Ignored unknown arguments: dryRun.',
      'dryRun',
    ]);
  });
});

describe('an unknown argument of a changing tool', () => {
  const change = echo({ edits: z.array(z.object({ text: z.string() })).optional() }, { annotations: ADDS });
  const other = { ...echo({ colour: z.string(), id: z.string() }), name: 'other' };
  const call = async (args) =>
    (await serve({ tools: [change, other], optionWords: ['author'] })).call('run', args);

  test.each([
    { dryRun: true },
    { 'dry-run': 'yes' },
    { preview: 1 },
    { mode: 'append' },
    { overwrite: false },
    { hunks: [2] },
    { start_line: 3 },
    { colour: 'red' },
    { author_name: 'a' },
    { anySwitch: true },
    { anyList: ['a'] },
    { commit_id: 'abc' },
    { edits: [{ text: 'a', regex: true }] },
  ])('%j is refused', async (args) => {
    expect(await call(args)).toMatchObject({
      isError: true,
      text: expect.stringMatching(/^Nothing was changed: run has no argument/),
    });
  });

  test.each([
    { wait_for_previous: true },
    { toolCallId: 'a' },
    { toolAction: 'Writing' },
    { _meta: {} },
    { request_id: 1 },
    { explanation: 'why' },
    { sessionId: 'a', action: 'sendMessage', chatInput: 'hi' },
    { dryRun: false },
    { mode: null },
    { whatever: 'a' },
    { edits: [{ text: 'a', note: 'why' }] },
  ])('%j is ignored and named', async (args) => {
    const { isError, content } = await call(args);
    expect([isError, content.at(-1).text]).toEqual([
      undefined,
      expect.stringContaining('Ignored unknown arguments'),
    ]);
  });

  test("a host's bare id is ignored, although another tool takes an id", async () => {
    const { isError, content } = await call({ id: 'call_1' });
    expect([isError, content.at(-1).text]).toEqual([undefined, 'Ignored unknown arguments: id.']);
  });
});

test.each([
  ['', {}],
  ['?q=a%20b', { q: 'a b' }],
  ['?page=2&q=%26&other=1', { q: '&', page: '2' }],
])("a template's query variables are optional, in any order: %j", async (query, expected) => {
  const search = defineResource(
    'notes://{topic}/search{?q,page}',
    aboutResource('search'),
    ({ uri: _, ...variables }) => ({ text: JSON.stringify(variables) }),
  );
  const { client } = await serve({ resources: [search] });
  const { contents } = await client.readResource({ uri: `notes://garden/search${query}` });
  expect(JSON.parse(contents[0].text)).toEqual({ topic: 'garden', ...expected });
});
