import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { edit } from '../../domain/edits/editor.ts';
import { changeId } from '../../tools/shared.ts';
import { restore as putBack } from './put-back.ts';

export const restore = defineTool(
  'restore',
  {
    title: 'Undo a deletion',
    description: 'Put back what a change removed. Takes nothing away.',
    inputSchema: z.object({ changeId: z.int().describe('From list_changes, or from the deletion.') }),
    outputSchema: z.object({
      changeId,
      restored: z.object({ entities: z.int(), observations: z.int(), relations: z.int() }),
      alreadyThere: z.int(),
    }),
    annotations: ADDS,
  },
  async ({ changeId }, { store }: Dependencies, { signal }) => ({
    structuredContent: await edit(store, 'restore', (editor) => putBack(editor, changeId), signal),
  }),
);
