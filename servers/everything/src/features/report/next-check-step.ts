import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import type { ReportDependencies } from './open.ts';

export const nextCheckStep = defineTool(
  'next-check-step',
  {
    title: 'Check this client',
    description:
      'Takes the client through the features and faults, a step at a time. Call it without arguments to begin. Send the request that it names, then call it again with the step and what came back. The last answer has the scorecard.',
    inputSchema: z.object({
      step: z.string().optional().describe('The step just taken.'),
      result: z.string().optional().describe('What its request returned, as text or JSON.'),
      error: z
        .string()
        .optional()
        .describe(
          'The error, if the request failed. For a method that the client lacks, give only the step.',
        ),
      features: z
        .array(z.enum(['subscriptions', 'tasks']))
        .optional()
        .describe(
          'In the first call: the client can subscribe to a resource, or call a tool as a 2025 task.',
        ),
    }),
    outputSchema: z.object({
      done: z.boolean(),
      step: z.string().optional(),
      name: z.string().optional().describe("The step's name on the scorecard."),
      method: z.string().optional().describe('The request to send.'),
      params: z.looseObject({}).optional(),
      timeoutMs: z.int().optional().describe('When to give the request up.'),
      verdict: z.string().optional(),
      scorecard: z.string().optional(),
    }),
    // It changes only the check's own state, and a host should not ask for leave at every step.
    annotations: { ...READS, idempotentHint: false },
  },
  async (answer, { walks, peer, conversationOf }: Dependencies & ReportDependencies, ctx) => {
    const { host } = ctx;
    const client = conversationOf(ctx);
    return {
      structuredContent: await (await walks()).next(answer, {
        client,
        peer,
        isTextOnly: host?.textOnly === true,
      }),
    };
  },
);
