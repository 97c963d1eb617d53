import { defineTool, READS, textBlock } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';

export const summarizeNotes = defineTool(
  'summarize_notes',
  {
    title: 'Summarize notes',
    description: "Has the client's model summarize the notes on a topic. The client must offer sampling.",
    inputSchema: z.object({ topic: z.string().describe('A topic that has notes.') }),
    annotations: READS,
  },
  async ({ topic }, { notebook }: Dependencies, ctx) => {
    // For a 2026 client the handler runs again with the answer, so ask before any side effect.
    const summary = await ctx.sampleText(notebook.read(topic).join('\n'), {
      systemPrompt: 'Summarize these notes in one sentence.',
      maxTokens: 200,
    });
    return { content: [textBlock(summary)] };
  },
);
