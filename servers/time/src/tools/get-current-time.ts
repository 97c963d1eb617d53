import { defineTool } from '@plumbline-mcp/kit';
import { DateTime } from 'luxon';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { momentSchema, toMoment } from '../domain/moment.ts';
import { findZone } from '../domain/zones.ts';

export const getCurrentTime = defineTool(
  'get_current_time',
  {
    title: 'Current time',
    description: "The current date and time in a time zone, or in the user's own.",
    inputSchema: z.object({
      timezone: z.string().optional().describe("IANA name. Default: the user's zone."),
    }),
    outputSchema: momentSchema,
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  },
  ({ timezone }, { now, localZone }: Dependencies) => {
    const name = timezone ?? localZone;
    return { structuredContent: toMoment(DateTime.fromMillis(now(), { zone: findZone(name) }), name) };
  },
);
