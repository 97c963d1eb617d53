import { defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { edit } from '../domain/edits/editor.ts';
import { deleteObservations as remove } from '../domain/edits/remove.ts';
import { deletionReply } from './replies.ts';
import { deletion, observationsOf, REMOVES } from './shared.ts';

export const deleteObservations = defineTool(
  'delete_observations',
  {
    title: 'Delete observations',
    description: 'Delete facts, quoted exactly, from entities.',
    inputSchema: z.object({ deletions: z.array(observationsOf) }),
    outputSchema: deletion,
    annotations: REMOVES,
  },
  async ({ deletions }, { store }: Dependencies, { signal, budget }) => {
    const done = await edit(store, 'delete_observations', (editor) => remove(editor, deletions), signal);
    return deletionReply('Observations', done, budget);
  },
);
