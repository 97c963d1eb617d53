import { defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { edit } from '../../domain/edits/editor.ts';
import { changeId, REMOVES, text } from '../../tools/shared.ts';
import { mergeEntities as merge } from './reshape.ts';

export const mergeEntities = defineTool(
  'merge_entities',
  {
    title: 'Merge duplicates',
    description: 'Move the facts and relations of the entities in names to the entity into, and delete them.',
    inputSchema: z.object({ names: z.array(text), into: text }),
    outputSchema: z.object({ name: text, observationsAdded: z.int(), relationsAdded: z.int(), changeId }),
    annotations: REMOVES,
  },
  async ({ names, into }, { store }: Dependencies, { signal }) => ({
    structuredContent: await edit(store, 'merge_entities', (editor) => merge(editor, names, into), signal),
  }),
);
