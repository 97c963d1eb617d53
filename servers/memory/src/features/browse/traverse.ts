import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { cursor, graphPage, pageResult, text } from '../../tools/shared.ts';
import { traversalPage } from './traversal.ts';

export const traverse = defineTool(
  'traverse',
  {
    title: 'Follow relations',
    description:
      'The entities within depth steps of one, nearest first; or, given to, the shortest path between two.',
    inputSchema: z.object({
      from: text.describe('An entity name.'),
      to: text.optional(),
      depth: z.int().min(1).max(1000).optional().describe('Default 1; for a path, any length.'),
      direction: z.enum(['both', 'out', 'in']).default('both').describe('out follows relations from→to.'),
      relationType: text.optional(),
      cursor,
    }),
    outputSchema: graphPage.extend({ path: z.array(text).optional() }),
    annotations: READS,
  },
  ({ cursor, ...journey }, { store }: Dependencies, { signal, budget }) =>
    pageResult(store.read((graph) => traversalPage(graph, journey, { cursor, budget }), signal)),
);
