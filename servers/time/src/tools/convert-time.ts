import { defineTool, UserError } from '@plumbline-mcp/kit';
import { DateTime } from 'luxon';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { momentSchema, toMoment } from '../domain/moment.ts';
import { findZone } from '../domain/zones.ts';

export const convertTime = defineTool(
  'convert_time',
  {
    title: 'Convert a time',
    description: "Converts a time of today's date from one time zone to another.",
    inputSchema: z.object({
      source_timezone: z.string().describe('IANA name.'),
      time: z.string().describe('HH:MM, 24-hour.'),
      target_timezone: z.string().describe('IANA name.'),
    }),
    outputSchema: z.object({ source: momentSchema, target: momentSchema, time_difference: z.string() }),
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  },
  ({ source_timezone, time, target_timezone }, { now }: Dependencies) => {
    const match = /^([01]?\d|2[0-3]):([0-5]?\d)$/.exec(time);
    if (!match) {
      throw new UserError(
        'Error processing mcp-server-time query: Invalid time format. Expected HH:MM [24-hour format]',
      );
    }
    const today = DateTime.fromMillis(now(), { zone: findZone(source_timezone) });
    const source = today.set({ hour: Number(match[1]), minute: Number(match[2]), second: 0 });
    const target = source.setZone(findZone(target_timezone));
    const hours = (target.offset - source.offset) / 60;
    return {
      structuredContent: {
        source: toMoment(source, source_timezone),
        target: toMoment(target, target_timezone),
        time_difference: `${hours < 0 ? '' : '+'}${Number.isInteger(hours) ? hours.toFixed(1) : hours}h`,
      },
    };
  },
);
