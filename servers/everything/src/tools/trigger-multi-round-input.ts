import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { NO_ARGUMENTS, say } from './shared.ts';

const nameForm = z.object({ name: z.string().meta({ title: 'Name' }) });
const colorForm = z.object({
  color: z.enum(['red', 'green', 'blue']).default('blue').meta({ title: 'Color' }),
});

export const triggerMultiRoundInput = defineTool(
  'trigger-multi-round-input',
  {
    title: 'Ask in several rounds',
    description:
      'Shows two forms, the second worded from the first answer. A 2026-07-28 client carries that answer in signed state, which it must return unchanged. Needs the elicitation capability.',
    inputSchema: NO_ARGUMENTS,
    annotations: ADDS,
  },
  async (_args, _dependencies, ctx) => {
    const who = await ctx.elicit('What is your name?', nameForm);
    if (who.action !== 'accept') return say(`The first form was answered with ${who.action}.`);
    const what = await ctx.elicit(`Which color do you like, ${who.content.name}?`, colorForm);
    if (what.action !== 'accept') return say(`The second form was answered with ${what.action}.`);
    return say(`${who.content.name} likes ${what.content.color}.`);
  },
);
