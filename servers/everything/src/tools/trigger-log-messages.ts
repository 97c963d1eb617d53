import { defineTool, READS } from '@plumbline-mcp/kit';
import { LOG_LEVELS } from '@plumbline-mcp/kit/extend';
import * as z from 'zod';
import { say } from './shared.ts';

export const triggerLogMessages = defineTool(
  'trigger-log-messages',
  {
    title: 'Send log messages',
    description:
      'Logs one message at each level, from debug to emergency. Those below the level that the client asked for are left out.',
    inputSchema: z.object({
      level: z.enum(LOG_LEVELS).optional().describe('Only this level.'),
      message: z.string().max(10_000).optional().describe('The text to log.'),
    }),
    annotations: READS,
  },
  ({ level: onlyLevel, message }, _dependencies, ctx) => {
    const levels = onlyLevel ? [onlyLevel] : LOG_LEVELS;
    for (const level of levels) ctx.log(level, message ?? `A message at level ${level}`);
    return say(`Logged at ${levels.join(', ')}. The client gets those that reach its level.`);
  },
);
