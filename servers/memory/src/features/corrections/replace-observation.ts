import { defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { edit } from '../../domain/edits/editor.ts';
import { changeId, newObservation, REMOVES, text } from '../../tools/shared.ts';
import { replaceObservation as replace } from './reshape.ts';

export const replaceObservation = defineTool(
  'replace_observation',
  {
    title: 'Correct a fact',
    description: 'Replace a fact, quoted exactly, that is wrong or out of date.',
    inputSchema: z.object({
      entityName: text,
      oldText: text,
      newText: newObservation.refine((fact) => fact.trim() !== '', 'is empty; use delete_observations'),
    }),
    outputSchema: z.object({ message: text, changeId }),
    annotations: REMOVES,
  },
  async ({ entityName, oldText, newText }, { store }: Dependencies, { signal }) => ({
    structuredContent: await edit(
      store,
      'replace_observation',
      (editor) => replace(editor, entityName, oldText, newText),
      signal,
    ),
  }),
);
