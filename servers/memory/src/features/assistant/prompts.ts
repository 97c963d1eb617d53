import { definePrompt, userMessage } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { describeCounts } from '../../domain/wording.ts';
import { entityNames, entityTypes } from '../browse/completers.ts';

export const useMemory = definePrompt(
  'use_memory',
  {
    title: 'Chat with memory',
    description: 'Have the assistant consult its memory and keep it current during this chat.',
    argsSchema: z.object({ user: z.string().optional().describe("The name of the user's own entity.") }),
    complete: { user: entityNames },
  },
  ({ user }, _: Dependencies) => ({
    messages: [
      userMessage(
        [
          'You have a memory that lasts between our chats. Use it in this one.',
          user
            ? `I am the entity ${JSON.stringify(user)}. Read it with open_nodes before you answer.`
            : 'Call briefing first, and ask who I am if that is unclear.',
          'When an answer may depend on something I told you before, ask recall first.',
          'When I tell you something lasting (people, preferences, plans, decisions), store it as short, single facts with their dates. Search before you create an entity, so that there is only one of each.',
          'When a fact changes, use replace_observation. When I ask you to forget something for good, use purge. Never store passwords or keys.',
        ].join('\n\n'),
      ),
    ],
  }),
);

export const tidyMemory = definePrompt(
  'tidy_memory',
  {
    title: 'Tidy the memory',
    description: 'Look for duplicates, contradictions and loose ends, and fix them with your consent.',
    argsSchema: z.object({
      entityType: z.string().optional().describe('Look only at entities of this type.'),
    }),
    complete: { entityType: entityTypes },
  },
  async ({ entityType }, { store }: Dependencies, { signal }) => {
    const totals = await store.read((graph) => graph.totals(), signal);
    const reading = entityType
      ? `search_nodes and ${JSON.stringify({ query: '', entityType })}`
      : 'read_graph';
    return {
      messages: [
        userMessage(
          [
            `Help me tidy your memory. It holds ${describeCounts(totals)}. Read it with ${reading}, a page at a time.`,
            'Look for one thing under several names (merge_entities), unclear names or types (rename_entity), facts that contradict or repeat each other (replace_observation, delete_observations; open_nodes with timestamps shows which is newer), and relations to entities that do not exist (create_entities, delete_relations).',
            'List what you propose, and wait for my consent before you change anything. Do not use purge: whatever else is deleted can be put back with list_changes and restore.',
          ].join('\n\n'),
        ),
      ],
    };
  },
);
