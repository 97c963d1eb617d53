import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { searchPage } from '../domain/pages/views.ts';
import { cursor, graphPage, limit, pageResult, query, text } from './shared.ts';

export const searchNodes = defineTool(
  'search_nodes',
  {
    title: 'Search entities',
    description:
      "Find entities whose name, type or observations contain the query, best first, with their relations. If none does, matches by the query's words. For a question, use recall.",
    inputSchema: z.object({ query, entityType: text.optional().describe('Only this type.'), limit, cursor }),
    outputSchema: graphPage,
    annotations: READS,
  },
  (args, { store }: Dependencies, { signal, budget }) =>
    pageResult(
      store.read(
        (graph) =>
          searchPage(graph, args.query, args.entityType || undefined, {
            ...args,
            budget,
          }),
        signal,
      ),
    ),
);
