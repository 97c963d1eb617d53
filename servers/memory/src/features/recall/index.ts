import { defineFeature } from '@plumbline-mcp/kit';
import { briefing } from './briefing-tool.ts';
import { addObservations } from './hints.ts';
import { recall as recallTool } from './recall-tool.ts';

export const recall = defineFeature({
  instructions:
    'Open a chat with briefing. Ask recall a question in plain words before answering from guesswork.',
  tools: [recallTool, briefing, addObservations],
});
