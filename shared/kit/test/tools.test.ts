import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { toJsonSchema } from '../src/definitions/json-schema.ts';
import { defineTool, textBlock, UserError } from '../src/index.ts';
import { EVERY_MODE } from '../src/testing/index.ts';
import { about, serve } from './example.ts';

const tool = (handler, config = {}) =>
  defineTool('run', { ...about, inputSchema: z.object({}), ...config }, handler);
const say = (text) => ({ content: [textBlock(text)] });

describe('arguments as models send them', () => {
  const inputSchema = z.object({
    text: z.string().optional(),
    count: z.int().optional(),
    dryRun: z.boolean().default(false),
    edits: z.array(z.object({ oldText: z.string(), all: z.boolean().optional() })).optional(),
    extra: z.looseObject({}).optional(),
  });
  const echo = () => serve({ tools: [tool((args) => say(JSON.stringify(args)), { inputSchema })] });

  test.each([
    [
      { count: '3', dryRun: 'True' },
      { count: 3, dryRun: true },
    ],
    [{ count: null, dryRun: null, text: null }, {}],
    [{ count: '', edits: '', dryRun: 0 }, {}],
    [{ dry_run: true }, { dryRun: true }],
    [{ edits: '[{"old_text":"1","all":"false"}]' }, { edits: [{ oldText: '1', all: false }] }],
    [{ text: '["3"]' }, { text: '["3"]' }],
    [{ extra: { kept: null } }, { extra: { kept: null } }],
  ])('%j', async (given, meant) => {
    const { text, content } = await (await echo()).call('run', given);
    expect(JSON.parse(text)).toEqual({ dryRun: false, ...meant });
    expect(content).toHaveLength(1);
  });

  test.each([{ count: '1.5' }, { count: '0x10' }, { dryRun: 'no' }, { text: 3 }, { edits: '[' }])(
    '%j is refused, not guessed at',
    async (given) => {
      const { isError, text } = await (await echo()).call('run', given);
      expect(isError).toBe(true);
      expect(text).toContain(`Input validation error: ${Object.keys(given)[0]}`);
    },
  );

  test.each([
    [20, 'and 15 more'],
    [900_000, 'edits[0]: Invalid input: expected object, received number. Correct'],
    [1_000_001, 'over the limit of 1,000,000 items and fields'],
  ])('a list of %i wrong items gets a short answer', async (length, expected) => {
    const { text } = await (await echo()).call('run', { edits: Array(length).fill(0) });
    expect(text).toContain(expected);
  });

  test('two spellings that disagree are refused', async () => {
    const { text } = await (await echo()).call('run', { dryRun: false, dry_run: true });
    expect(text).toContain('dryRun is given in two spellings');
  });

  test('unknown keys are named at any depth, even those that objects inherit', async () => {
    const { content } = await (await echo()).call('run', {
      toString: 1,
      edits: [{ oldText: 'a', why: 'b' }],
    });
    expect(content[1].text).toBe('Ignored unknown arguments: toString, edits[0].why.');
  });
});

describe('portable schemas', () => {
  test('lose what clients choke on', () => {
    const schema = z.object({
      n: z.int().positive(),
      url: z.url(),
      kind: z.literal('a'),
      any: z.int().optional(),
    });
    expect(toJsonSchema(schema, 'x')).toEqual({
      type: 'object',
      required: ['n', 'url', 'kind'],
      properties: {
        n: { type: 'integer', minimum: 1 },
        url: { type: 'string', description: 'Format: uri.' },
        kind: { type: 'string', enum: ['a'] },
        any: { type: 'integer' },
      },
    });
  });

  test.each([z.string().nullable(), z.union([z.string(), z.number()]), z.unknown(), z.date()])(
    'list case %# as it is, with a warning',
    (field) => {
      const warned = new Set();
      expect(toJsonSchema(z.object({ field }), 'x', (path) => warned.add(path)).properties).toHaveProperty(
        'field',
      );
      expect([...warned]).toEqual(['x.field']);
    },
  );

  test.each([
    [z.iso.date().describe('The day.'), 'The day. Format: date, such as 2027-03-14.'],
    [z.number().positive(), 'Greater than 0.'],
    [z.int().multipleOf(5), 'A multiple of 5.'],
    [z.literal([1, 2]), 'One of [1,2].'],
  ])('say a constraint that they leave out in the description: %#', (field, description) => {
    expect(toJsonSchema(z.object({ field }), 'x').properties.field.description).toBe(description);
  });
});

describe('the error boundary', () => {
  const failing = (error) => serve({ tools: [tool(() => Promise.reject(error))] });

  test('passes a UserError to the model', async () => {
    const session = await failing(new UserError('No. Try this.'));
    expect(await session.call('run')).toMatchObject({ isError: true, text: 'No. Try this.' });
    expect(session.stderr).toEqual([]);
  });

  test('logs anything else, and gives the model only the id', async () => {
    const session = await failing(new TypeError('private detail'));
    const { isError, text } = await session.call('run');
    const [{ errorId, stack }] = session.stderr;
    expect(isError).toBe(true);
    expect(text).toContain(errorId);
    expect(text).not.toContain('private detail');
    expect(stack).toContain('TypeError: private detail');
  });

  test('an unknown tool is a protocol error', async () => {
    await expect((await serve({})).call('nope')).rejects.toMatchObject({ code: -32602 });
  });
});

describe('the result budget', () => {
  test('cuts text at a line and says so, notes included', async () => {
    const session = await serve({ tools: [tool(() => say('a line\n'.repeat(20_000)))] });
    const { content } = await session.call('run', { unknown: 1 });
    expect(content[0].text).toMatch(/^(a line\n)+\n\[Partial result/);
    expect(content.map(({ text }) => text).join('').length).toBeLessThanOrEqual(60_000);
  });

  test('holds for several blocks together, and blocks that fit stay whole', async () => {
    let texts;
    const tools = [tool(() => ({ content: texts.map(textBlock) }))];
    const session = await serve({ tools }, { args: ['--max-result-chars', '1000'] });
    const lengths = fc.array(fc.oneof(fc.nat(300), fc.nat(1200)), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(lengths, async (value) => {
      texts = value.map((length) => 'x'.repeat(length));
      const sent = (await session.call('run')).content.map(({ text }) => text);
      expect(sent.join('').length).toBeLessThanOrEqual(1000);
      if (texts.join('').length <= 1000) expect(sent).toEqual(texts);
      else expect(sent.join('')).toContain('[Partial result');
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test('keeps JSON valid, within its schema, and the same in both forms', async () => {
    let rows;
    const outputSchema = z.object({ rows: z.array(z.object({ text: z.string() })), total: z.int() });
    const handler = () => ({ structuredContent: { rows, total: rows.length } });
    const session = await serve(
      { tools: [tool(handler, { outputSchema })] },
      { args: ['--max-result-chars', '1000'] },
    );
    const longRows = fc.array(
      fc.record({ text: fc.string({ unit: 'binary', maxLength: 900, size: 'max' }) }),
      {
        maxLength: 60,
      },
    );
    const property = fc.asyncProperty(longRows, async (value) => {
      rows = value;
      const { text, structuredContent } = await session.call('run');
      expect(text.length).toBeLessThanOrEqual(1000);
      expect(JSON.parse(text)).toEqual(structuredContent);
      expect(structuredContent.total).toBe(rows.length);
      if (!structuredContent.truncated) expect(structuredContent.rows).toEqual(rows);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test.each(['x', '\u0001', '語'])('when lifted, a message of %j stays under 8 MiB', async (character) => {
    const content = character.repeat(6_000_000);
    const handler = () => ({ structuredContent: { content }, content: [textBlock(content)] });
    const tools = [tool(handler, { outputSchema: z.object({ content: z.string() }) })];
    const { text, ...result } = await (await serve({ tools }, { args: ['--max-result-chars', '0'] })).call(
      'run',
    );
    expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(8 * 2 ** 20);
    expect(text.length).toBeGreaterThan(600_000);
  });
});

describe.each(EVERY_MODE)('a call ($era, $transport)', (mode) => {
  test('stops when cancelled', async () => {
    let signal;
    const session = await serve(
      { tools: [tool((_args, _dependencies, ctx) => new Promise(() => ({ signal } = ctx)))] },
      mode,
    );
    const cancel = new AbortController();
    const call = session.call('run', {}, { signal: cancel.signal });
    await expect.poll(() => signal).toBeDefined();
    cancel.abort();
    await expect(call).rejects.toThrow();
    await expect.poll(() => signal.aborted).toBe(true);
    expect(session.stderr.filter(({ level }) => level === 'error')).toEqual([]);
  });

  test('ends at its deadline even if the handler never does', async () => {
    const session = await serve({ tools: [tool(() => new Promise(() => {}), { deadlineMs: 20 })] }, mode);
    expect((await session.call('run')).text).toContain('run was stopped at its 0.02 s deadline');
  });

  test('reports progress that grows', async () => {
    const seen = [];
    const handler = async (_args, _dependencies, ctx) => {
      for (const step of [1, 1, 2]) ctx.progress(step, 2);
      while (seen.length < 2) await sleep(5);
      return say('done');
    };
    const session = await serve({ tools: [tool(handler)] }, mode);
    await session.call('run', {}, { onprogress: ({ progress }) => seen.push(progress) });
    expect(seen).toEqual([1, 2]);
  });

  test('sends log messages from the level that the client asks for', async () => {
    const handler = (_args, _dependencies, ctx) => {
      for (const level of ['info', 'warning', 'error']) ctx.log(level, level);
      return say('done');
    };
    const { client, logs } = await serve({ tools: [tool(handler)] }, mode);
    if (mode.era === 'legacy') await client.setLoggingLevel('warning');
    const _meta = mode.era === 'modern' ? { 'io.modelcontextprotocol/logLevel': 'warning' } : {};
    await client.callTool({ name: 'run', _meta });
    await expect.poll(() => logs.map(({ data }) => data)).toEqual(['warning', 'error']);
  });
});
