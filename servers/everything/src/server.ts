import type { ServerDefinition } from '@plumbline-mcp/kit';
import manifest from '../package.json' with { type: 'json' };
import type { Dependencies } from './dependencies.ts';
import { INSTRUCTIONS } from './domain/documents.ts';
import { ICONS } from './domain/media.ts';
import { prompts } from './prompts.ts';
import { resources, subscribable } from './resources.ts';
import { tools } from './tools/index.ts';

export const everythingServer: ServerDefinition<Dependencies> = {
  name: 'plumbline-mcp-everything',
  title: 'Everything',
  version: manifest.version,
  icons: ICONS,
  instructions: INSTRUCTIONS,
  tools,
  resources: resources.map(subscribable),
  prompts,
  capabilities: {
    tools: { listChanged: true },
    prompts: { listChanged: true },
    resources: { listChanged: true },
  },
};
