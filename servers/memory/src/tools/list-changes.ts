import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { changesPage } from '../domain/pages/history.ts';
import { cursor, notice, text } from './shared.ts';

const since = z
  .string()
  .refine(
    (time) => /^\d{4}-\d\d-\d\d/.test(time) && !Number.isNaN(Date.parse(time)),
    'is not a date such as 2026-05-01',
  );

export const listChanges = defineTool(
  'list_changes',
  {
    title: 'Recent changes',
    description: 'What was added, removed and renamed, newest first. restore takes a changeId from here.',
    inputSchema: z.object({
      entityName: text.optional(),
      since: since.optional().describe('ISO date or time.'),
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
  async ({ entityName, since, ...page }, { store }: Dependencies, { signal, budget }) => {
    const filter = { name: entityName || undefined, since: since ? Date.parse(since) : undefined };
    return {
      structuredContent: await store.read((graph) => changesPage(graph, filter, { ...page, budget }), signal),
    };
  },
);
