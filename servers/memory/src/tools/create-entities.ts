import { ADDS, defineTool, listSome } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { createEntities as create } from '../domain/edits/create.ts';
import { edit } from '../domain/edits/editor.ts';
import { quote } from '../domain/wording.ts';
import { listContent, writeReceipt } from './replies.ts';
import { entity, newName, newObservation, notice } from './shared.ts';

export const createEntities = defineTool(
  'create_entities',
  {
    title: 'Create entities',
    description:
      'Create entities: people, places, projects, things. Each observation is one short fact. A name that exists is skipped; use add_observations for it.',
    inputSchema: z.object({
      entities: z.array(
        z.object({ name: newName, entityType: newName, observations: z.array(newObservation) }),
      ),
    }),
    outputSchema: z.object({ entities: z.array(entity), notice }),
    annotations: ADDS,
  },
  async (args, { store }: Dependencies, { signal, budget }) => {
    const { entities, skipped, twins } = await edit(
      store,
      'create_entities',
      (editor) => create(editor, args.entities),
      signal,
    );
    const skipNote =
      skipped.length > 0 &&
      `Skipped, because the name already exists: ${listSome(skipped.map(quote))}. Their observations were not stored; add them with add_observations.`;
    return writeReceipt(entities, budget, [skipNote, ...twins], (shown, notice) => ({
      content: listContent(shown, notice),
      structuredContent: { entities: shown, notice },
    }));
  },
);
