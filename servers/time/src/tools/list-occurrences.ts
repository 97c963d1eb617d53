import { defineTool, paginate, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { wallTimeAt } from '../domain/clock.ts';
import { Interpreter } from '../domain/interpreter.ts';
import { formatInstant, type NamedZone } from '../domain/moment.ts';
import { type Occurrence, occurrences } from '../domain/recurrence/occurrences.ts';
import { readSeries } from '../domain/recurrence/series.ts';
import { notices, noticesOf, time, zone } from './shared.ts';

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
      'The next occurrences of an iCalendar rule or event, or a cron expression. They keep their time of day when the clocks change.',
    inputSchema: z.object({
      rule: z
        .string()
        .max(100_000)
        .describe('FREQ=MONTHLY;BYDAY=-1FR, with any DTSTART and EXDATE lines; or 0 9 * * 1-5.'),
      start: time.optional().describe('The first date and the time of day. Default: DTSTART, else now.'),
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
    const series = await readSeries({ rule, start, timezone }, interpreter);
    const zone = timezone ? await interpreter.zone(timezone) : series.zone;
    const first = series.start;
    const from = after
      ? (await interpreter.time(after, zone)).instant
      : Math.min(first.instant, first.alternative ?? Infinity, ...series.added) - 1000;
    const found = occurrences(series, {
      after: from,
      batchSize: count + 1,
      workers: dependencies.ruleWorkers,
      signal,
    });
    // "now" and "tomorrow" must not move between pages.
    const fixedStart =
      first.wall.toFormat("yyyy-MM-dd'T'HH:mm:ss") +
      (series.start.isZoneWritten ? `[${series.zone.name}]` : '');
    return paginate(describeEach(found, series.zone, zone, dependencies), {
      budget,
      maxItems: count,
      tool: 'list_occurrences',
      continueAfter: ({ datetime }) => ({
        start: /\bDTSTART/i.test(rule) ? undefined : fixedStart,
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
async function* describeEach(
  series: AsyncIterable<Occurrence>,
  ruleZone: NamedZone,
  zone: NamedZone,
  dependencies: Dependencies,
) {
  for await (const { instant, wall } of series) {
    const own = new Interpreter(dependencies);
    if (wall) own.resolve(wall, ruleZone);
    yield {
      datetime: formatInstant(instant, zone.rules),
      day_of_week: wallTimeAt(zone.rules, instant).toFormat('cccc'),
      notice: own.notices?.[0],
    };
  }
}
