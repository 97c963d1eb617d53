import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { graphPage as page } from '../domain/pages/views.ts';
import { cursor, graphPage, limit } from './shared.ts';

export const readGraph = defineTool(
  'read_graph',
  {
    title: 'Read the graph',
    description:
      'Read all entities, then all relations. A large graph comes in pages; prefer recall or search_nodes.',
    inputSchema: z.object({ limit, cursor }),
    outputSchema: graphPage,
    annotations: READS,
  },
  async (args, { store, file }: Dependencies, { signal, budget }) => ({
    structuredContent: await store.read(
      (graph) => page(graph, { ...args, budget, notice: file?.notice }),
      signal,
    ),
  }),
);
