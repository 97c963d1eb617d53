import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { date, newName, notice, query, relation, text } from '../../tools/shared.ts';
import { factsPage } from './facts-page.ts';
import { type Meaning, recallFacts } from './recall.ts';

const DAY_MS = 86_400_000;

/** A date alone is a day in the server's time zone, and `until` includes it. */
const startOf = (time: string): number => Date.parse(time.length === 10 ? `${time}T00:00` : time);
const endOf = (time: string): number => startOf(time) + (time.length === 10 ? DAY_MS : 1);

export const recall = defineTool(
  'recall',
  {
    title: 'Recall facts',
    description:
      'Ask a question in plain words, and get the facts that answer it, best first. Name the people and things involved, and always give keywords. One with past: true was replaced.',
    inputSchema: z.object({
      query,
      keywords: z
        .array(newName)
        .optional()
        .describe(
          'Other words that the answer may hold. For "What can\'t she eat?": allergic, vegan, gluten.',
        ),
      entityName: text.optional(),
      entityType: text.optional(),
      since: date.optional().describe('Stored on or after this ISO date or time.'),
      until: date.optional(),
      limit: z.int().min(1).max(500).default(10),
    }),
    outputSchema: z.object({
      facts: z.array(
        z.object({ entityName: text, observation: text, score: z.number(), createdAt: text }).loose(),
      ),
      relations: z.array(relation.loose()),
      notice,
    }),
    annotations: READS,
  },
  async (
    { entityName, entityType, since, until, ...args },
    {
      store,
      vectors,
    }: Dependencies & {
      vectors?: { meaningOf(query: string): Promise<{ meaning?: Meaning; notice?: string }> };
    },
    { signal, budget },
  ) => {
    const request = {
      ...args,
      entityName: entityName || undefined,
      entityType: entityType || undefined,
      since: since ? startOf(since) : undefined,
      until: until ? endOf(until) : undefined,
    };
    const { meaning, notice } = (await vectors?.meaningOf(args.query)) ?? {};
    const found = await store.read((graph) => recallFacts(graph, request, meaning), signal);
    return { structuredContent: factsPage(found, budget, notice) };
  },
);
