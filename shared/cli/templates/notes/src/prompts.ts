import { definePrompt, userMessage } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from './dependencies.ts';

export const reviewNotes = definePrompt(
  'review_notes',
  {
    title: 'Review notes',
    description: 'Looks for gaps and contradictions in the notes on a topic.',
    argsSchema: z.object({ topic: z.string().describe('A topic that has notes.') }),
    complete: { topic: (typed, { notebook }: Dependencies) => notebook.topics(typed) },
  },
  ({ topic }, { notebook }: Dependencies) => ({
    messages: [
      userMessage(`Find gaps and contradictions in these notes:\n${notebook.read(topic).join('\n')}`),
    ],
  }),
);
