import { defineFeature } from '@plumbline-mcp/kit';
import { subscribable } from '../../resources.ts';
import { contentFixtures } from './content.ts';
import { eventFixtures } from './events.ts';
import { jsonSchemaFixture } from './json-schema.ts';
import { promptFixtures } from './prompts.ts';
import { questionFixtures } from './questions.ts';
import { resourceFixtures } from './resources.ts';
import { roundFixtures } from './rounds.ts';
import { taskFixtures } from './tasks.ts';

export const conformance = defineFeature({
  needs: ['tasks'],
  instructions: 'Tools with underscores in their names are fixtures of the conformance suite.',
  tools: [
    ...contentFixtures,
    ...eventFixtures,
    ...questionFixtures,
    ...roundFixtures,
    ...taskFixtures,
    jsonSchemaFixture,
  ],
  resources: resourceFixtures.map(subscribable),
  prompts: promptFixtures,
});
