import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { intervalMs, say } from './shared.ts';

export const toggleSubscriberUpdates = defineTool(
  'toggle-subscriber-updates',
  {
    title: 'Toggle resource updates',
    description:
      'Starts or stops updates of every resource that the client subscribes to: at once, then at each interval.',
    inputSchema: z.object({ intervalMs }),
    annotations: ADDS,
  },
  (args, { peer }: Dependencies) => {
    if (!peer.toggle('updates', args.intervalMs, () => peer.touch()))
      return say('Stopped simulated resource updates.');
    peer.touch();
    return say(`Started simulated resource updates, every ${args.intervalMs} ms.`);
  },
);
