import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { createRelations as create } from '../domain/edits/create.ts';
import { edit } from '../domain/edits/editor.ts';
import { listContent, writeReceipt } from './replies.ts';
import { newName, notice, relation } from './shared.ts';

export const createRelations = defineTool(
  'create_relations',
  {
    title: 'Create relations',
    description:
      'Link entities by name, in the active voice: from works_at to. Returns the relations that were new.',
    inputSchema: z.object({
      relations: z.array(z.object({ from: newName, to: newName, relationType: newName })),
    }),
    outputSchema: z.object({ relations: z.array(relation), notice }),
    annotations: ADDS,
  },
  async (args, { store }: Dependencies, { signal, budget }) => {
    const { relations, missing } = await edit(
      store,
      'create_relations',
      (editor) => create(editor, args.relations),
      signal,
    );
    const missingNote =
      missing && `Stored, but with a missing end, which create_entities can add. ${missing}`;
    return writeReceipt(relations, budget, [missingNote], (shown, notice) => ({
      content: listContent(shown, notice),
      structuredContent: { relations: shown, notice },
    }));
  },
);
