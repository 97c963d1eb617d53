import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { traversalPage } from '../domain/pages/traversal.ts';
import { cursor, graphPage, text } from './shared.ts';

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
      direction: z.enum(['both', 'out', 'in']).default('both'),
      relationType: text.optional(),
      cursor,
    }),
    outputSchema: graphPage.extend({ path: z.array(text).optional() }),
    annotations: READS,
  },
  async ({ cursor, ...journey }, { store }: Dependencies, { signal, budget }) => ({
    structuredContent: await store.read((graph) => traversalPage(graph, journey, { cursor, budget }), signal),
  }),
);
