import type { Resource, ServerDefinition } from '@plumbline-mcp/kit';
import manifest from '../package.json' with { type: 'json' };
import { contentFixtures } from './conformance/content.ts';
import { eventFixtures } from './conformance/events.ts';
import { jsonSchemaFixture } from './conformance/json-schema.ts';
import { promptFixtures } from './conformance/prompts.ts';
import { questionFixtures } from './conformance/questions.ts';
import { resourceFixtures } from './conformance/resources.ts';
import { roundFixtures } from './conformance/rounds.ts';
import { taskFixtures } from './conformance/tasks.ts';
import type { Dependencies } from './dependencies.ts';
import { INSTRUCTIONS } from './domain/documents.ts';
import { ICONS } from './domain/media.ts';
import { prompts } from './prompts.ts';
import { skillFiles } from './protocol/skills.ts';
import { resources } from './resources.ts';
import { tools } from './tools/index.ts';
import { appPage } from './tools/show-app.ts';

/** Any resource can be subscribed to, and is updated when a tool says so. */
const subscribable = (resource: Resource<Dependencies>): Resource<Dependencies> => ({
  ...resource,
  watch: ({ uri }, { peer }, changed) => peer.watch(uri, changed),
});

export const everythingServer: ServerDefinition<Dependencies> = {
  name: 'plumbline-mcp-everything',
  title: 'Everything',
  version: manifest.version,
  icons: ICONS,
  instructions: INSTRUCTIONS,
  tools: [
    ...tools,
    ...contentFixtures,
    ...eventFixtures,
    ...questionFixtures,
    ...roundFixtures,
    ...taskFixtures,
    jsonSchemaFixture,
  ],
  resources: [...resources, ...resourceFixtures, appPage, ...skillFiles].map(subscribable),
  prompts: [...prompts, ...promptFixtures],
  capabilities: {
    tools: { listChanged: true },
    prompts: { listChanged: true },
    resources: { listChanged: true },
  },
};
