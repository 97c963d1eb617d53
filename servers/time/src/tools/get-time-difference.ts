import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { difference } from '../domain/arithmetic.ts';
import { Interpreter } from '../domain/interpreter.ts';
import { momentSchema, toMoment } from '../domain/moment.ts';
import { notices, TIME_FORMS, time, workingDayFields, workingDaysOf, zone } from './shared.ts';

export const getTimeDifference = defineTool(
  'get_time_difference',
  {
    title: 'Difference between two times',
    description:
      'How long it is from one time to another: elapsed, on the calendar, in dates and in business days. Negative if the end comes first.',
    inputSchema: z.object({
      start: time.optional().describe(`${TIME_FORMS} Default: now.`),
      end: time.optional().describe('Likewise.'),
      timezone: zone.optional(),
      end_timezone: zone.optional().describe('If the end is in another zone, as for a flight.'),
      ...workingDayFields,
    }),
    outputSchema: z.object({
      start: momentSchema,
      end: momentSchema,
      total_seconds: z.number(),
      elapsed: z.string().describe('ISO 8601, in hours and shorter.'),
      calendar: z.string().describe("ISO 8601, on the start zone's calendar."),
      calendar_days: z.int(),
      business_days: z.int().describe("After the start's date, up to and including the end's."),
      business_days_inclusive: z.int().describe('With both dates.'),
      notices,
    }),
    annotations: READS,
  },
  async ({ start, end, timezone, end_timezone, ...days }, dependencies: Dependencies) => {
    const interpreter = new Interpreter(dependencies);
    const zone = await interpreter.zone(timezone);
    const endZone = end_timezone ? await interpreter.zone(end_timezone) : zone;
    const from = (await interpreter.time(start, zone)).instant;
    const to = (await interpreter.time(end, endZone)).instant;
    const working = await workingDaysOf(days, zone, interpreter);
    const span = difference(from, to, zone, working);
    if (span.calendar_days !== 0) interpreter.note(working.notice);
    if (span.calendar_days !== 0 && span.business_days_inclusive !== span.business_days) {
      interpreter.note(
        `business_days leaves out the start's date. With both dates, it is ${span.business_days_inclusive}.`,
      );
    }
    const ends = { start: toMoment(from, zone), end: toMoment(to, endZone) };
    return { structuredContent: { ...ends, ...span, notices: interpreter.notices } };
  },
);
