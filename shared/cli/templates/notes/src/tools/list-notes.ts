import { decodeCursor, defineTool, encodeCursor, paginate, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';

export const listNotes = defineTool(
  'list_notes',
  {
    title: 'List notes',
    description: 'Lists all notes, oldest first. A long list comes in pages.',
    inputSchema: z.object({ cursor: z.string().optional().describe('The nextCursor of the page before.') }),
    outputSchema: z.object({
      notes: z.array(z.object({ id: z.int(), topic: z.string(), text: z.string() })),
      nextCursor: z.string().optional(),
      notice: z.string().optional(),
    }),
    annotations: READS,
  },
  ({ cursor }, { notebook }: Dependencies, ctx) =>
    // The cursor holds the last id, not an offset, so it still works after the list has changed.
    paginate(notebook.after(decodeCursor('list_notes', cursor, z.int())), {
      budget: ctx.budget,
      tool: 'list_notes',
      continueAfter: ({ id }) => ({ cursor: encodeCursor('list_notes', id) }),
      render: ({ items, nextCursor, notice }) => ({
        structuredContent: { notes: items, nextCursor, notice },
      }),
    }),
);
