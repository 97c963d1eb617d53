import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { say } from './shared.ts';

export const triggerResourceUpdate = defineTool(
  'trigger-resource-update',
  {
    title: 'Send a resource update',
    description:
      'Announces now that the subscribed resources have changed. The text of test://watched-resource really does.',
    inputSchema: z.object({ uri: z.string().optional().describe('Only this resource.') }),
    annotations: ADDS,
  },
  ({ uri }, { peer }: Dependencies) => {
    const told = peer.touch(uri);
    return say(
      told.length > 0
        ? `Announced an update of:\n${told.join('\n')}`
        : 'Nothing was announced. Subscribe first.',
    );
  },
);
