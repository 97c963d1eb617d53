import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { say } from './shared.ts';

export const echo = defineTool(
  'echo',
  {
    title: 'Echo',
    description: 'Returns the message.',
    inputSchema: z.object({ message: z.string().describe('Any text.') }),
    annotations: READS,
  },
  ({ message }) => say(`Echo: ${message}`),
);
