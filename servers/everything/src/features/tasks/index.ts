import { defineFeature } from '@plumbline-mcp/kit';
import type { Wire } from '../../wire/tap.ts';
import { simulateResearchQuery } from './simulate-research-query.ts';
import { taskTap } from './tap.ts';
import { triggerElicitationRequestAsync } from './trigger-elicitation-request-async.ts';
import { triggerSamplingRequestAsync } from './trigger-sampling-request-async.ts';

export const tasks = defineFeature({
  needs: ['streams'],
  instructions: 'simulate-research-query runs as a task.',
  tools: [simulateResearchQuery, triggerSamplingRequestAsync, triggerElicitationRequestAsync],
  open: (_launch, { taps, peers }: Wire) => ({ taps: [...taps, taskTap(peers)] }),
});
