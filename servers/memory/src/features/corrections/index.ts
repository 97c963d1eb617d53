import { defineFeature } from '@plumbline-mcp/kit';
import { mergeEntities } from './merge-entities.ts';
import { renameEntity } from './rename-entity.ts';
import { replaceObservation } from './replace-observation.ts';

export const corrections = defineFeature({
  instructions: 'Correct with replace_observation, rename_entity and merge_entities.',
  tools: [renameEntity, mergeEntities, replaceObservation],
});
