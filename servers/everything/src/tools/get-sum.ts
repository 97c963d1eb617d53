import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { say } from './shared.ts';

export const getSum = defineTool(
  'get-sum',
  {
    title: 'Add two numbers',
    description: 'Returns the sum of two numbers.',
    inputSchema: z.object({
      a: z.number().describe('The first number.'),
      b: z.number().describe('The second number.'),
    }),
    annotations: READS,
  },
  ({ a, b }) => say(`The sum of ${a} and ${b} is ${a + b}.`),
);
