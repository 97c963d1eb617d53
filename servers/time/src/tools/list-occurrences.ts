import { defineTool, paginate, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { wallTimeAt } from '../domain/clock.ts';
import { Interpreter } from '../domain/interpreter.ts';
import { formatInstant, type NamedZone } from '../domain/moment.ts';
import { readEvent } from '../domain/recurrence/event.ts';
import { isCalendarText } from '../domain/recurrence/icalendar.ts';
import { type Occurrence, occurrences } from '../domain/recurrence/occurrences.ts';
import { readRule } from '../domain/recurrence/series.ts';
import { WEEKDAYS } from '../domain/working-days.ts';
import { notices, noticesOf, time, workingDayFields, workingDaysOf, zone } from './shared.ts';

const STEPS = { skip: 0, previous: -1, next: 1 };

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
      ...workingDayFields,
      working_days: workingDayFields.working_days.describe('Default: all, or mon to fri if dates move.'),
      on_day_off: z
        .enum(['skip', 'previous', 'next'])
        .optional()
        .describe('Or move to that working day. BYSETPOS counts working days.'),
    }),
    outputSchema: z.object({
      timezone: z.string(),
      occurrences: z.array(occurrenceSchema),
      has_more: z.boolean(),
      notices,
    }),
    annotations: READS,
  },
  async (
    { rule, start, timezone, after, count, on_day_off, ...daysOff },
    dependencies: Dependencies,
    { budget, signal },
  ) => {
    const interpreter = new Interpreter(dependencies);
    const series = await (isCalendarText(rule) ? readEvent : readRule)(
      { rule, start, timezone },
      interpreter,
    );
    const zone = timezone ? await interpreter.zone(timezone) : series.zone;
    const first = series.start;
    const step = STEPS[on_day_off ?? 'skip'];
    const defaults = step === 0 && Object.keys(daysOff).length > 0 ? { working_days: [...WEEKDAYS] } : {};
    const days =
      on_day_off || Object.keys(daysOff).length > 0
        ? await workingDaysOf({ ...defaults, ...daysOff }, series.zone, interpreter)
        : undefined;
    if (!days && /BYDAY=\w\w,.*BYSETPOS|BYSETPOS.*BYDAY=\w\w,/i.test(rule))
      interpreter.note('Public holidays were not counted. Set holiday_region to count them.');
    const from = after
      ? (await interpreter.time(after, zone)).instant
      : Math.min(first.instant, first.alternative ?? Infinity, ...series.added, ...series.moved) - 1000;
    const found = occurrences(series, {
      after: from,
      batchSize: count + 1,
      workers: dependencies.ruleWorkers,
      signal,
      working: days && { days, step },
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
          notices: noticesOf(page, count, {
            notices: days ? [...(interpreter.notices ?? []), days.notice] : interpreter.notices,
          }),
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
