import { defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { edit } from '../domain/edits/editor.ts';
import { deleteEntities as remove } from '../domain/edits/remove.ts';
import { deletionReply } from './replies.ts';
import { deletion, REMOVES, text } from './shared.ts';

export const deleteEntities = defineTool(
  'delete_entities',
  {
    title: 'Delete entities',
    description: 'Delete entities with their observations and relations.',
    inputSchema: z.object({ entityNames: z.array(text) }),
    outputSchema: deletion,
    annotations: REMOVES,
  },
  async ({ entityNames }, { store }: Dependencies, { signal, budget }) => {
    const done = await edit(store, 'delete_entities', (editor) => remove(editor, entityNames), signal);
    return deletionReply('Entities', done, budget);
  },
);
