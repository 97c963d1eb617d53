import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { addObservations as add } from '../domain/edits/create.ts';
import { edit } from '../domain/edits/editor.ts';
import { listContent, writeReceipt } from './replies.ts';
import { newObservation, notice, text } from './shared.ts';

export const addObservations = defineTool(
  'add_observations',
  {
    title: 'Add observations',
    description:
      'Add facts to existing entities. Returns those that were new. If an entity is missing, nothing is saved.',
    inputSchema: z.object({
      observations: z.array(z.object({ entityName: text, contents: z.array(newObservation) })),
    }),
    outputSchema: z.object({
      results: z.array(z.object({ entityName: text, addedObservations: z.array(text) })),
      notice,
    }),
    annotations: ADDS,
  },
  async ({ observations }, { store }: Dependencies, { signal, budget }) => {
    const { results, twins } = await edit(
      store,
      'add_observations',
      (editor) => add(editor, observations),
      signal,
    );
    return writeReceipt(results, budget, [...twins], (shown, notice) => ({
      content: listContent(shown, notice),
      structuredContent: { results: shown, notice },
    }));
  },
);
