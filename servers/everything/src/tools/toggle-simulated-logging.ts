import { ADDS, defineTool } from '@plumbline-mcp/kit';
import { LOG_LEVELS } from '@plumbline-mcp/kit/extend';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { isModern } from '../protocol/peer.ts';
import { intervalMs, say } from './shared.ts';

export const toggleSimulatedLogging = defineTool(
  'toggle-simulated-logging',
  {
    title: 'Toggle simulated logging',
    description:
      'Starts or stops log messages: one at once, then one at each interval. Their levels come in the same order in every run with the same --seed.',
    inputSchema: z.object({ intervalMs }),
    annotations: ADDS,
  },
  (args, { peer }: Dependencies, ctx) => {
    const logOne = (send: typeof ctx.log): void => {
      const level = peer.chance.pick(LOG_LEVELS);
      send(level, `Simulated ${level} message`);
    };
    const isOn = peer.toggle('logging', args.intervalMs, () => {
      if (!isModern(ctx.request)) logOne((level, data) => peer.log(level, data));
    });
    if (!isOn) return say('Stopped simulated logging.');
    logOne(ctx.log);
    return say(
      isModern(ctx.request)
        ? 'Started simulated logging. Revision 2026-07-28 logs only within a request, so this one message is all; trigger-log-messages sends more.'
        : `Started simulated logging, every ${args.intervalMs} ms. Messages below the client's level are left out.`,
    );
  },
);
