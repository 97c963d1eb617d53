import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { nodesPage } from '../domain/pages/views.ts';
import { cursor, graphPage, limit, text } from './shared.ts';

export const openNodes = defineTool(
  'open_nodes',
  {
    title: 'Open entities',
    description: 'Read entities by exact name, with every relation that touches them.',
    inputSchema: z.object({
      names: z.array(text),
      timestamps: z.boolean().optional().describe('Also say when each fact was stored.'),
      limit,
      cursor,
    }),
    outputSchema: graphPage,
    annotations: READS,
  },
  async ({ names, ...args }, { store, file }: Dependencies, { signal, budget }) => ({
    structuredContent: await store.read(
      (graph) => nodesPage(graph, names, { ...args, budget, notice: file?.warning }),
      signal,
    ),
  }),
);
