import { defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { edit } from '../domain/edits/editor.ts';
import { deleteRelations as remove } from '../domain/edits/remove.ts';
import { deletionReply } from './replies.ts';
import { deletion, REMOVES, relation } from './shared.ts';

export const deleteRelations = defineTool(
  'delete_relations',
  {
    title: 'Delete relations',
    description: 'Delete relations.',
    inputSchema: z.object({ relations: z.array(relation) }),
    outputSchema: deletion,
    annotations: REMOVES,
  },
  async ({ relations }, { store }: Dependencies, { signal, budget }) => {
    const done = await edit(store, 'delete_relations', (editor) => remove(editor, relations), signal);
    return deletionReply('Relations', done, budget);
  },
);
