import { defineTool, paginate, READS } from '@plumbline-mcp/kit';
import { FixedOffsetZone, type Zone } from 'luxon';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { type Instant, offsetAt } from '../domain/clock.ts';
import { clockChanges } from '../domain/clock-changes.ts';
import { Interpreter } from '../domain/interpreter.ts';
import { formatHours, formatInstant } from '../domain/moment.ts';
import { notices, noticesOf, TIME_FORMS, time, tzRelease, zone } from './shared.ts';

const changeSchema = z.object({ utc: z.string(), from: z.string(), to: z.string(), shift: z.string() });

export const listClockChanges = defineTool(
  'list_clock_changes',
  {
    title: 'Next clock changes',
    description:
      "A zone's next changes of offset, such as daylight saving, with what the clocks jump from and to.",
    inputSchema: z.object({
      timezone: zone.optional(),
      after: time.optional().describe(`${TIME_FORMS} Default: now.`),
      count: z.int().min(1).max(100).default(2).describe('How many changes.'),
    }),
    outputSchema: z.object({
      timezone: z.string(),
      changes: z.array(changeSchema),
      tz_version: z.string(),
      tz_source: z.string(),
      notices,
    }),
    annotations: READS,
  },
  async ({ timezone, after, count }, dependencies: Dependencies, { budget }) => {
    const interpreter = new Interpreter(dependencies);
    const zone = await interpreter.zone(timezone);
    const { instant } = await interpreter.time(after, zone);
    const changes = describeChanges(zone.rules, instant, interpreter.now);
    const release = tzRelease();
    return paginate(changes, {
      budget,
      maxItems: count,
      tool: 'list_clock_changes',
      continueAfter: ({ utc }) => ({ after: utc }),
      describe: ({ length }) => `${length} of ${count}`,
      render(page) {
        const isLast = !page.hasMore && page.items.length < count;
        const notices = isLast
          ? [...(interpreter.notices ?? []), `${zone.name} has no further clock change planned.`]
          : noticesOf(page, count, interpreter);
        return {
          structuredContent: {
            timezone: zone.name,
            changes: page.items,
            ...release,
            notices,
          },
        };
      },
    });
  },
);

function* describeChanges(zone: Zone, after: Instant, now: Instant): Generator<z.infer<typeof changeSchema>> {
  for (const instant of clockChanges(zone, after, now)) {
    yield {
      utc: formatInstant(instant, FixedOffsetZone.utcInstance),
      from: formatInstant(instant, FixedOffsetZone.instance(zone.offset(instant - 1000))),
      to: formatInstant(instant, zone),
      shift: formatHours(offsetAt(zone, instant) - offsetAt(zone, instant - 1000)),
    };
  }
}
