import { defineFeature } from '@plumbline-mcp/kit';
import { summarizeFile } from './summarize-file.ts';

export const summarize = defineFeature({
  tools: [summarizeFile],
});
