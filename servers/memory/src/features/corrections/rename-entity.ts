import { defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { edit } from '../../domain/edits/editor.ts';
import { changeId, newName, REMOVES, text } from '../../tools/shared.ts';
import { renameEntity as rename } from './reshape.ts';

export const renameEntity = defineTool(
  'rename_entity',
  {
    title: 'Rename an entity',
    description: 'Give an entity a new name, and optionally a new type. Its facts and relations follow.',
    inputSchema: z.object({
      name: text,
      newName: newName.refine((name) => name.trim() !== '', 'is empty'),
      entityType: newName.optional(),
    }),
    outputSchema: z.object({ changeId, name: text, entityType: text, relationsUpdated: z.int() }),
    annotations: REMOVES,
  },
  async ({ name, newName, entityType }, { store }: Dependencies, { signal }) => ({
    structuredContent: await edit(
      store,
      'rename_entity',
      (editor) => rename(editor, name, newName, entityType || undefined),
      signal,
    ),
  }),
);
