import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import type { ReportDependencies } from './open.ts';

export const runCheckStep = defineTool(
  'run-check-step',
  {
    title: 'Take a step of the check',
    description: 'Call it when next-check-step says so. Some steps ask a question, and some fail on purpose.',
    inputSchema: z.object({ step: z.string().describe('As next-check-step gave it.') }),
    outputSchema: z.object({ code: z.string(), isValid: z.boolean() }),
    annotations: READS,
  },
  async ({ step }, { walks, peer }: Dependencies & ReportDependencies, ctx) =>
    (await walks()).run(step, ctx, peer),
);
