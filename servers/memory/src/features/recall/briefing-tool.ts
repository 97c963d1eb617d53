import { defineTool, fitResult, READS, textBlock } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { requireEntity } from '../../domain/finding/near.ts';
import { text } from '../../tools/shared.ts';
import { briefingText } from './briefing.ts';
import { findUser } from './user.ts';

export const briefing = defineTool(
  'briefing',
  {
    title: 'Open a chat',
    description: 'For the start of a chat: the main facts about the user and others.',
    inputSchema: z.object({
      entityName: text.optional().describe("The user's entity, if known."),
      maxChars: z.int().min(100).default(2000),
    }),
    annotations: READS,
  },
  ({ entityName, maxChars }, { store }: Dependencies, { signal, budget }) =>
    store.read(async (graph) => {
      const user = await (entityName ? requireEntity(graph, entityName) : findUser(graph));
      return fitResult(budget, async (room) => {
        const summary = await briefingText(graph, user, { ...room, limit: Math.min(room.limit, maxChars) });
        return { content: summary ? [textBlock(summary)] : [] };
      });
    }, signal),
);
