import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { graphPage as page } from '../domain/pages/views.ts';
import { cursor, graphPage, limit, pageResult } from './shared.ts';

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
  (args, { store }: Dependencies, { signal, budget }) =>
    pageResult(store.read((graph) => page(graph, { ...args, budget }), signal)),
);
