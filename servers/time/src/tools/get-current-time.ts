import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { Interpreter } from '../domain/interpreter.ts';
import { momentSchema, toMoment } from '../domain/moment.ts';
import { notices, zone } from './shared.ts';

export const getCurrentTime = defineTool(
  'get_current_time',
  {
    title: 'Current time',
    description: "The current date and time in a time zone, or in the user's own.",
    inputSchema: z.object({ timezone: zone.optional() }),
    outputSchema: momentSchema.extend({ notices }),
    annotations: READS,
  },
  async ({ timezone }, dependencies: Dependencies) => ({
    structuredContent: await currentTime(timezone, dependencies),
  }),
);

/** Also what the resources read as. */
export async function currentTime(timezone: string | undefined, dependencies: Dependencies) {
  const interpreter = new Interpreter(dependencies);
  const zone = await interpreter.zone(timezone);
  interpreter.notePlace(zone, interpreter.now);
  return { ...toMoment(interpreter.now, zone), notices: interpreter.notices };
}
