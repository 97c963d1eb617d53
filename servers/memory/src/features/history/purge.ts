import { defineTool, listSome, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { edit } from '../../domain/edits/editor.ts';
import { sentences } from '../../domain/wording.ts';
import { notice, observationsOf, REMOVES, relation, text } from '../../tools/shared.ts';
import { purge as erase } from './erase.ts';

/** Where else other features may keep what is erased. */
interface Copies {
  file?: {
    failure: string | undefined;
    purge(erased: Awaited<ReturnType<typeof erase>>['erased']): Promise<string[]>;
  };
  vectors?: { prune(): Promise<unknown> };
}

export const purge = defineTool(
  'purge',
  {
    title: 'Erase for good',
    description:
      'Erase entities, facts or relations, current or deleted, from the graph, its history, indexes and backups. Cannot be undone: only when the user asks to forget something for good.',
    inputSchema: z.object({
      entityNames: z.array(text).default([]),
      observations: z.array(observationsOf).default([]),
      relations: z.array(relation).default([]),
      history: z.boolean().optional().describe('Also empty the whole history.'),
    }),
    outputSchema: z.object({ fromGraph: z.int(), fromHistory: z.int(), notice }),
    annotations: REMOVES,
    // The whole database is rewritten.
    deadlineMs: 600_000,
  },
  async (
    { history = false, ...targets },
    { store, file, vectors }: Dependencies & Copies,
    { signal, progress },
  ) => {
    if (!history && Object.values(targets).every((list) => list.length === 0)) {
      throw new UserError('Nothing was named. Give entityNames, observations, relations or history.');
    }
    const { erased, fromGraph, fromHistory, misses } = await edit(
      store,
      'purge',
      (editor) => erase(editor, targets, { wholeHistory: history, hasFile: file !== undefined }),
      signal,
    );
    // Also when nothing matched, so that repeating an interrupted purge completes it.
    progress(1, 3, 'Rewriting files');
    const uncleaned = (await file?.purge(erased)) ?? [];
    progress(2, 3, 'Wiping the database');
    await vectors?.prune();
    await store.wipe();
    const remark = sentences(
      fromGraph + fromHistory === 0
        ? 'Nothing was erased.'
        : misses.length > 0 && 'Some were not in the graph, so at most their history was erased.',
      ...misses,
      file?.failure && `The file may still hold them: ${file.failure}`,
      uncleaned.length > 0 &&
        `These files were not cleaned, and may still hold them: ${listSome(uncleaned)}. Ask the user to delete them.`,
    );
    return { structuredContent: { fromGraph, fromHistory, notice: remark } };
  },
);
