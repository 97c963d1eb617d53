import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { changeId, cursor, date, notice, pageResult, text } from '../../tools/shared.ts';
import { changePage, changesPage } from './history.ts';

export const listChanges = defineTool(
  'list_changes',
  {
    title: 'Recent changes',
    description: 'What was added, removed and renamed, newest first. restore takes a changeId from here.',
    inputSchema: z.object({
      entityName: text.optional(),
      since: date.optional().describe('ISO date or time.'),
      changeId: changeId.describe('All the details of this change.'),
      limit: z.int().min(1).default(20),
      cursor,
    }),
    outputSchema: z.object({
      changes: z.array(
        z.object({
          changeId: z.int(),
          at: text,
          action: text,
          added: z.int(),
          removed: z.int(),
          details: z.array(text),
        }),
      ),
      nextCursor: cursor,
      notice,
    }),
    annotations: READS,
  },
  async ({ entityName, since, changeId, ...page }, { store }: Dependencies, { signal, budget }) => {
    const filter = { name: entityName || undefined, since: since ? Date.parse(since) : undefined };
    return pageResult(
      store.read(
        (graph) =>
          changeId
            ? changePage(graph, changeId, filter.name, { ...page, budget })
            : changesPage(graph, filter, { ...page, budget }),
        signal,
      ),
    );
  },
);
