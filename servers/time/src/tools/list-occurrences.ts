import { defineTool, paginate, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { Interpreter } from '../domain/interpreter.ts';
import { formatInstant, type NamedZone } from '../domain/moment.ts';
import { type Occurrence, occurrences } from '../domain/recurrence.ts';
import { notices, noticesOf, TIME_FORMS, time, zone } from './shared.ts';

const occurrenceSchema = z.object({
  datetime: z.string(),
  day_of_week: z.string(),
  notice: z.string().optional(),
});

export const listOccurrences = defineTool(
  'list_occurrences',
  {
    title: 'Occurrences of a recurrence rule',
    description:
      'The next occurrences of an iCalendar (RFC 5545) rule in a zone. They keep their time of day when the clocks change.',
    inputSchema: z.object({
      rule: z.string().max(2000).describe('Such as FREQ=MONTHLY;BYDAY=-1FR.'),
      start: time
        .optional()
        .describe(`When the series begins, and its time of day. ${TIME_FORMS} Default: now.`),
      timezone: zone.optional(),
      after: time.optional().describe('List only later ones. Default: from start.'),
      count: z.int().min(1).max(500).default(10),
    }),
    outputSchema: z.object({
      timezone: z.string(),
      occurrences: z.array(occurrenceSchema),
      has_more: z.boolean(),
      notices,
    }),
    annotations: READS,
  },
  async ({ rule, start, timezone, after, count }, dependencies: Dependencies, { budget, signal }) => {
    const interpreter = new Interpreter(dependencies);
    const zone = await interpreter.zone(timezone);
    const first = interpreter.time(start, zone);
    const from = after
      ? interpreter.time(after, zone).instant
      : Math.min(first.instant, first.alternative ?? Infinity) - 1000;
    const series = occurrences({ rule, start: first.wall, zone }, from, interpreter, signal);
    return paginate(describeEach(series, zone, dependencies), {
      budget,
      maxItems: count,
      tool: 'list_occurrences',
      continueAfter: ({ datetime }) => ({
        start: first.wall.toFormat("yyyy-MM-dd'T'HH:mm:ss"),
        after: datetime,
      }),
      describe: ({ length }) => `${length} of ${count}`,
      render: (page) => ({
        structuredContent: {
          timezone: zone.name,
          occurrences: page.items,
          has_more: page.hasMore,
          notices: noticesOf(page, count, interpreter),
        },
      }),
    });
  },
);

/** An occurrence in a clock change carries its own notice. */
async function* describeEach(series: AsyncIterable<Occurrence>, zone: NamedZone, dependencies: Dependencies) {
  for await (const { instant, wall } of series) {
    const own = new Interpreter(dependencies);
    own.resolve(wall, zone);
    yield {
      datetime: formatInstant(instant, zone.rules),
      day_of_week: wall.toFormat('cccc'),
      notice: own.notices?.[0],
    };
  }
}
