import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { createBudget, cutAtLine, defineTool, fitResult, paginate } from '../src/index.ts';
import { about, serve } from './example.ts';

const awkward = (maxLength) =>
  fc.string({ unit: fc.constantFrom('a', '"', '\t', '\n', '\\', 'é', '😀', '\0'), maxLength, size: 'max' });
const hosts = fc.constantFrom(undefined, { pageBytes: 1, maxLines: 60 });

test('pages add up to the list, fit in both forms, and have no room for one more item', async () => {
  const rows = fc.array(awkward(12), { maxLength: 150, size: 'max' });
  const property = fc.asyncProperty(
    rows,
    fc.integer({ min: 700, max: 3000 }),
    hosts,
    async (all, limit, host) => {
      const budget = createBudget(limit, host);
      const pageAt = (start, maxItems, room = budget) =>
        paginate([...all.entries()].slice(start), {
          budget: room,
          maxItems,
          tool: 'list',
          continueAfter: ([index]) => ({ start: index + 1 }),
          render: ({ items, notice }) => ({
            content: [{ type: 'text', text: [...items.map(([, row]) => row), notice].join('\n') }],
            structuredContent: { rows: items.map(([, row]) => row), notice },
          }),
        });
      const sizeOf = ({ content, structuredContent }) =>
        Math.max(budget.sizeOf(content[0].text), budget.sizeOfStructured(structuredContent));
      const seen = [];
      for (let isLast = false; !isLast; ) {
        const page = await pageAt(seen.length);
        const { rows: shown, notice } = page.structuredContent;
        expect(sizeOf(page)).toBeLessThanOrEqual(limit);
        if (host) expect(page.content[0].text.split('\n').length).toBeLessThanOrEqual(host.maxLines + 1);
        isLast = !notice;
        if (notice)
          expect(sizeOf(await pageAt(seen.length, shown.length + 1, createBudget(0)))).toBeGreaterThan(limit);
        seen.push(...shown);
      }
      expect(seen).toEqual(all);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a text that is cut by its own rule fits, and always advances', async () => {
  const property = fc.asyncProperty(
    awkward(4000),
    fc.integer({ min: 300, max: 2000 }),
    hosts,
    async (text, limit, host) => {
      const budget = createBudget(limit, host);
      const { structuredContent } = await fitResult(budget, (room) => ({
        structuredContent: { start: cutAtLine(room, text), envelope: 'x'.repeat(100) },
      }));
      expect(budget.sizeOf(JSON.stringify(structuredContent, null, 2))).toBeLessThanOrEqual(limit);
      expect(text.startsWith(structuredContent.start)).toBe(true);
      expect(structuredContent.start === '').toBe(text === '');
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('a source is read little further than its page, and is closed', async () => {
  const source = { read: 0, isClosed: false };
  function* endless() {
    try {
      for (;;) yield ++source.read;
    } finally {
      source.isClosed = true;
    }
  }
  const page = await paginate(endless(), { budget: createBudget(1000), render: ({ items }) => items.join() });
  expect(source.read).toBeLessThanOrEqual(2 * page.split(',').length);
  expect(source.isClosed).toBe(true);
});

describe('a result that its handler did not page', () => {
  test.each(['precursor', 'cursor', 'nextCursor'])('is cut to the limit, also with a key %s', async (key) => {
    const outputSchema = z.object({ [key]: z.string(), text: z.string() });
    const big = defineTool('big', { ...about, inputSchema: z.object({}), outputSchema }, () => ({
      structuredContent: { [key]: 'x', text: 'x'.repeat(500_000) },
    }));
    const { text, structuredContent } = await (await serve({ tools: [big] })).call('big');
    expect(Math.max(text.length, JSON.stringify(structuredContent).length)).toBeLessThanOrEqual(60_000);
  });
});
