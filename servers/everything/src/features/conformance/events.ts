import { setTimeout as sleep } from 'node:timers/promises';
import type { CallContext } from '@plumbline-mcp/kit';
import { ADDS } from '@plumbline-mcp/kit';
import { say } from '../../tools/shared.ts';
import { triggerStreamResumption } from '../../tools/trigger-stream-resumption.ts';
import { about, fixture } from './fixture.ts';

/** Spaced out, so that a client must take them while the call still runs. */
async function atIntervals<Item>(ctx: CallContext, items: Item[], send: (item: Item) => void): Promise<void> {
  for (const [index, item] of items.entries()) {
    if (index > 0) await sleep(50, undefined, { signal: ctx.signal });
    send(item);
  }
}

const logging = (name: string) =>
  fixture(
    name,
    { description: 'Logs three messages at info level while it runs.' },
    async (_args, _dependencies, ctx) => {
      const messages = ['Tool execution started', 'Tool processing data', 'Tool execution completed'];
      await atIntervals(ctx, messages, (message) => ctx.log('info', message));
      return say('The tool ran and logged.');
    },
  );

const listChange = (name: string, list: 'tools' | 'prompts') =>
  fixture(name, { description: `Changes the list of ${list}.`, annotations: ADDS }, (_args, { peer }) =>
    say(`An entry was ${peer.toggleEntry(list) ? 'added to' : 'removed from'} the ${list}.`),
  );

export const eventFixtures = [
  logging('test_tool_with_logging'),
  logging('test_logging_tool'),
  fixture(
    'test_tool_with_progress',
    { description: 'Reports 0, 50 and 100 of 100.' },
    async (_args, _dependencies, ctx) => {
      await atIntervals(ctx, [0, 50, 100], (progress) => ctx.progress(progress, 100));
      return say('The tool ran to 100.');
    },
  ),
  listChange('test_trigger_tool_change', 'tools'),
  listChange('test_trigger_prompt_change', 'prompts'),
  {
    ...triggerStreamResumption,
    name: 'test_reconnection',
    ...about('test_reconnection', 'Closes its stream before the result.'),
  },
];
