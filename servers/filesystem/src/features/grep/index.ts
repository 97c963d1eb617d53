import { defineFeature } from '@plumbline-mcp/kit';
import { grepFiles } from './grep-files.ts';

export const grep = defineFeature({
  instructions: 'Find text with grep_files.',
  tools: [grepFiles],
});
