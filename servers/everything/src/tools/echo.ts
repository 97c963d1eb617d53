import { defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { READS, say } from './common.ts';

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
