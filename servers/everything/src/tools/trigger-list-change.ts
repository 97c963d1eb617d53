import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { say } from './shared.ts';

const ENTRIES = { tools: 'added-tool', prompts: 'added-prompt', resources: 'demo://resource/added/1' };

export const triggerListChange = defineTool(
  'trigger-list-change',
  {
    title: 'Change a list',
    description: 'Adds an entry to a list, or removes it if it is there, and announces the change.',
    inputSchema: z.object({
      list: z.enum(['tools', 'prompts', 'resources']).describe('The list to change.'),
    }),
    annotations: ADDS,
  },
  ({ list }, { peer }: Dependencies) =>
    say(`${peer.toggleEntry(list) ? 'Added' : 'Removed'} ${ENTRIES[list]}.`),
);
