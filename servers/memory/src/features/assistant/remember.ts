import { ADDS, defineTool, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { edit } from '../../domain/edits/editor.ts';
import { writeReceipt } from '../../tools/replies.ts';
import { entity, notice, relation } from '../../tools/shared.ts';
import { EXTRACTION_PROMPT, parseExtraction, storeExtraction } from './extraction.ts';

const MAX_TEXT_LENGTH = 50_000;

export const remember = defineTool(
  'remember',
  {
    title: 'Remember prose',
    description:
      "Store what a passage says, as entities and relations that the client's model extracts. Needs sampling. Returns what was new.",
    inputSchema: z.object({ text: z.string().trim().min(1).max(MAX_TEXT_LENGTH) }),
    outputSchema: z.object({ entities: z.array(entity), relations: z.array(relation), notice }),
    annotations: ADDS,
  },
  async ({ text }, { store }: Dependencies, ctx) => {
    if (!ctx.clientCan.sample) {
      throw new UserError(
        'This client does not offer sampling, so nothing was stored. Pick out the facts yourself, and use create_entities, add_observations and create_relations.',
      );
    }
    const maxTokens = Math.min(16_000, 2000 + text.length);
    const extraction = parseExtraction(
      await ctx.sampleText(text, { systemPrompt: EXTRACTION_PROMPT, maxTokens }),
    );
    const stored = await edit(store, 'remember', (editor) => storeExtraction(editor, extraction), ctx.signal);
    const remarks = [!stored.changeId && 'The text held nothing new.'];
    return writeReceipt(
      [...stored.entities, ...stored.relations],
      ctx.budget,
      remarks,
      ({ length }, notice) => {
        const entities = stored.entities.slice(0, length);
        const relations = stored.relations.slice(0, length - entities.length);
        return { structuredContent: { entities, relations, notice } };
      },
    );
  },
);
