import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';

export const addNote = defineTool(
  'add_note',
  {
    title: 'Add a note',
    description: 'Adds a note to a topic, and starts the topic if it is new.',
    inputSchema: z.object({
      topic: z.string().min(1).max(100).describe('What the note is about, such as "garden".'),
      text: z.string().min(1).max(2000).describe('The note.'),
    }),
    outputSchema: z.object({ count: z.number().describe('How many notes the topic now has.') }),
    annotations: ADDS,
  },
  ({ topic, text }, { notebook }: Dependencies) => ({
    structuredContent: { count: notebook.add(topic, text) },
  }),
);
