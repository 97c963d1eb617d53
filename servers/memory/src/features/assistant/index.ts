import { defineFeature } from '@plumbline-mcp/kit';
import { tidyMemory, useMemory } from './prompts.ts';
import { remember } from './remember.ts';

export const assistant = defineFeature({
  // The prompts name the tools of these.
  needs: ['recall', 'corrections', 'history', 'browse'],
  tools: [remember],
  prompts: [useMemory, tidyMemory],
});
