import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { addElapsed, addOnCalendar } from '../domain/arithmetic.ts';
import { queryError } from '../domain/errors.ts';
import { Interpreter } from '../domain/interpreter.ts';
import { momentSchema, toMoment } from '../domain/moment.ts';
import { notices, TIME_FORMS, time, workingDayFields, workingDaysOf, zone } from './shared.ts';

const whole = (max: number) => z.int().min(-max).max(max).optional();

export const addDuration = defineTool(
  'add_duration',
  {
    title: 'Add a duration',
    description:
      'Adds time to a moment, or subtracts it with negative amounts. ' +
      'In calendar mode, days and longer keep the time of day across a clock change; in elapsed mode a day is 24 hours.',
    inputSchema: z.object({
      time: time.optional().describe(`${TIME_FORMS} Default: now.`),
      timezone: zone.optional(),
      years: whole(9000),
      months: whole(100_000),
      weeks: whole(400_000),
      days: whole(3_000_000),
      business_days: whole(100_000),
      hours: z.number().optional(),
      minutes: z.number().optional(),
      seconds: z.number().optional(),
      mode: z.enum(['calendar', 'elapsed']).default('calendar'),
      ...workingDayFields,
    }),
    outputSchema: z.object({
      start: momentSchema,
      result: momentSchema,
      elapsed_seconds: z.number(),
      notices,
    }),
    annotations: READS,
  },
  async (
    { time, timezone, mode, working_days, holidays, holiday_region, ...amounts },
    dependencies: Dependencies,
  ) => {
    if (Object.keys(amounts).length === 0) {
      throw queryError(
        'No amount was given. Pass years, months, weeks, days, business_days, hours, minutes or seconds.',
      );
    }
    const interpreter = new Interpreter(dependencies);
    const zone = await interpreter.zone(timezone);
    const start = await interpreter.time(time, zone);
    const working = await workingDaysOf({ working_days, holidays, holiday_region }, zone, interpreter);
    const end =
      mode === 'elapsed'
        ? addElapsed(start, amounts)
        : addOnCalendar(start, zone, amounts, working, interpreter);
    if (amounts.business_days) interpreter.note(working.notice);
    else if (holiday_region) interpreter.note('holiday_region only affects business_days.');
    return {
      structuredContent: {
        start: toMoment(start.instant, zone),
        result: toMoment(end, zone),
        elapsed_seconds: (end - start.instant) / 1000,
        notices: interpreter.notices,
      },
    };
  },
);
