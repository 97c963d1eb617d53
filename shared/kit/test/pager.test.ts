import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import {
  createBudget,
  cutAtLine,
  decodeCursor,
  defineTool,
  encodeCursor,
  fitResult,
  HOSTS,
  paginate,
  takePage,
} from '../src/index.ts';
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

describe('a fork on takePage, whose estimate is too low', () => {
  const all = Array.from({ length: 3000 }, (_, id) => ({ id, title: `"Row"\t${id}\n`.repeat(5) }));
  const list = (annotations) =>
    defineTool(
      'list',
      {
        ...about,
        annotations,
        inputSchema: z.object({ from: z.string().optional() }),
        outputSchema: z.object({
          rows: z.array(z.object({ id: z.int(), title: z.string() })),
          next: z.string().optional(),
        }),
      },
      async ({ from }, _dependencies, { budget }) => {
        const rest = all.slice((decodeCursor('list', from, z.int()) ?? -1) + 1);
        const { items, hasMore } = await takePage(rest, { budget, render: (row) => row.title });
        return {
          structuredContent: {
            rows: items,
            next: hasMore ? encodeCursor('list', items.at(-1).id) : undefined,
          },
        };
      },
    );

  test.each([true, false])('loses no row (read-only: %s)', async (readOnlyHint) => {
    const session = await serve({ tools: [list({ readOnlyHint, openWorldHint: false })] });
    const pages = [];
    do pages.push(await session.call('list', { from: pages.at(-1)?.structuredContent.next }));
    while (pages.at(-1).structuredContent.next);
    expect(pages.flatMap((page) => page.structuredContent.rows)).toEqual(all);
    expect(pages.flatMap((page) => JSON.parse(page.text).rows)).toEqual(all);
    // Only a tool that changes nothing can be run again with less room.
    expect(pages.every(({ text }) => text.length <= 60_000)).toBe(readOnlyHint);
  });
});

test.each(Object.entries(HOSTS).filter(([, host]) => host.pageBytes))(
  '%s counts bytes, not characters',
  (_name, host) => {
    expect(
      Buffer.byteLength(cutAtLine(createBudget(undefined, host), '日本語\n'.repeat(50_000))),
    ).toBeLessThanOrEqual(host.pageBytes);
  },
);
