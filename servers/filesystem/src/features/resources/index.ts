import { defineFeature } from '@plumbline-mcp/kit';
import { explainDirectory, reviewFile } from './prompts.ts';
import { fileResource } from './resources.ts';

export const resources = defineFeature({
  resources: [fileResource],
  prompts: [reviewFile, explainDirectory],
  // The list of files follows the client's roots.
  capabilities: { resources: { listChanged: true } },
});
