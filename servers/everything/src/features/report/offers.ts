import { asPage, definePrompt, defineResource, prettyJson, userMessage } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { fitReport } from './format.ts';
import type { WatchedWire } from './wire.ts';

/** One paragraph, so that it can be pasted into any host, and passed as one argument. */
export const CHECK_PROMPT = [
  'Check this host with the tools of the everything server.',
  'First call probe-host, and give report-probe the markers that you saw; probe again if it says so.',
  'Then call next-check-step without arguments.',
  'Each answer names a request by method and params: for tools/call, call that tool once with those arguments.',
  'For another method, send it if you have a way to, and otherwise call next-check-step with only the step.',
  'After each, call next-check-step with the step, and with either the result that you were shown or the error, word for word.',
  'Some steps fail on purpose: do not retry them, and never make up a result.',
  'If next-check-step itself fails, call it again. Go on until it says done.',
  'Show me the scorecard and what the probes found.',
].join(' ');

export const checkClient = definePrompt(
  'check-client',
  {
    title: 'Check this host',
    description: 'Walks the model through the features and faults, and ends with a scorecard.',
    argsSchema: z.object({}),
  },
  () => ({ messages: [userMessage(CHECK_PROMPT)] }),
);

export const reportOn = (scope: 'client' | 'all', title: string) =>
  defineResource(
    `demo://report/${scope}`,
    {
      name: `report-${scope}`,
      title,
      description: 'Features declared and used, and rules broken.',
      mimeType: 'application/json',
    },
    async (_address, { report, conversations, conversationOf }: WatchedWire, ctx) => {
      // The scorecard is left to the files and GET /report, since it would not fit every result.
      const whole =
        scope === 'client'
          ? conversations.report([conversationOf(ctx)])
          : { ...report(), scorecard: undefined, events: undefined };
      return asPage({ text: prettyJson((await fitReport(whole, ctx.budget)).structuredContent) });
    },
  );
