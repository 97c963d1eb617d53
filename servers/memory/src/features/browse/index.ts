import { defineFeature } from '@plumbline-mcp/kit';
import { entitiesOfType, entity } from './resources.ts';
import { traverse } from './traverse.ts';

export const browse = defineFeature({
  instructions: 'traverse follows relations.',
  tools: [traverse],
  resources: [entity, entitiesOfType],
});
