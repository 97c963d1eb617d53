import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { type Instant, offsetAt } from '../domain/clock.ts';
import { queryError } from '../domain/errors.ts';
import { Interpreter } from '../domain/interpreter.ts';
import { formatHours, momentSchema, placeMeant, toMoment } from '../domain/moment.ts';
import { date, notices, TIME_FORMS, time, zone } from './shared.ts';

const conversion = z.object({ source: momentSchema, target: momentSchema, time_difference: z.string() });

export const convertTime = defineTool(
  'convert_time',
  {
    title: 'Convert a time',
    description:
      'Converts a time from one zone to another, on any date. ' +
      'A time that is skipped or happens twice because the clocks change, or is in PST in summer, gets a notice, and the other reading as "alternative".',
    inputSchema: z.object({
      source_timezone: zone.optional(),
      time: time.describe(TIME_FORMS),
      target_timezone: zone.optional(),
      date: date.optional().describe('YYYY-MM-DD, in the source zone. Default: today there.'),
    }),
    outputSchema: conversion.extend({ alternative: conversion.optional(), notices }),
    annotations: READS,
  },
  async ({ source_timezone, time, target_timezone, date }, dependencies: Dependencies) => {
    if (time.trim() === '')
      throw queryError('Invalid time format. Expected HH:MM [24-hour format], or "now".');
    const interpreter = new Interpreter(dependencies);
    const given = await interpreter.zone(source_timezone);
    const target = await interpreter.zone(target_timezone);
    const {
      instant,
      alternative,
      zone: source,
    } = await interpreter.time(time, given, { date, preferWrittenZone: !source_timezone });
    const convert = (instant: Instant, from = source, to = target) => ({
      source: toMoment(instant, from),
      target: toMoment(instant, to),
      time_difference: formatHours(offsetAt(to.rules, instant) - offsetAt(from.rules, instant)),
    });
    const meant = alternative ?? instant;
    const place = interpreter.notePlace(target, meant);
    const other =
      alternative !== undefined || place ? convert(meant, placeMeant(source, meant), place) : undefined;
    return { structuredContent: { ...convert(instant), alternative: other, notices: interpreter.notices } };
  },
);
