import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { factsPage } from '../domain/pages/facts.ts';
import { recallFacts } from '../domain/recall/recall.ts';
import { notice, query, relation, text } from './shared.ts';

export const recall = defineTool(
  'recall',
  {
    title: 'Recall facts',
    description:
      'Ask a question in plain words, and get the single facts most likely to answer it, best first. Name the people and things involved.',
    inputSchema: z.object({ query, limit: z.int().min(1).max(500).default(10) }),
    outputSchema: z.object({
      facts: z.array(z.object({ entityName: text, observation: text, score: z.number(), createdAt: text })),
      relations: z.array(relation),
      notice,
    }),
    annotations: READS,
  },
  async (args, { store, file }: Dependencies, { signal, budget }) => {
    const found = await store.read((graph) => recallFacts(graph, args.query, args.limit), signal);
    return { structuredContent: factsPage(found, budget, file?.warning) };
  },
);
