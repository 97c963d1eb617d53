import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { nodesPage } from '../domain/pages/views.ts';
import { cursor, graphPage, limit, pageResult, text } from './shared.ts';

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
  ({ names, ...args }, { store }: Dependencies, { signal, budget }) =>
    pageResult(store.read((graph) => nodesPage(graph, names, { ...args, budget }), signal)),
);
