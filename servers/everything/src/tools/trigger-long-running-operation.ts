import { setTimeout as sleep } from 'node:timers/promises';
import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { say } from './shared.ts';

const MAX_SECONDS = 3600;

export const triggerLongRunningOperation = defineTool(
  'trigger-long-running-operation',
  {
    title: 'Run a long operation',
    description:
      'Takes a while, reports progress after each step if the client asks for it, and stops when it is cancelled.',
    inputSchema: z.object({
      duration: z.number().min(0).max(MAX_SECONDS).default(10).describe('Seconds in all.'),
      steps: z.number().min(0).max(10_000).default(5).describe('How many times to report progress.'),
    }),
    annotations: READS,
    deadlineMs: (MAX_SECONDS + 60) * 1000,
  },
  async ({ duration, steps }, _dependencies, ctx) => {
    const total = Math.max(1, Math.ceil(steps));
    for (let step = 1; step <= total; step++) {
      await sleep((duration * 1000) / total, undefined, { signal: ctx.signal });
      ctx.progress(step, total, `Step ${step} of ${total}`);
    }
    return say(`Long running operation completed. Duration: ${duration} seconds, Steps: ${total}.`);
  },
);
