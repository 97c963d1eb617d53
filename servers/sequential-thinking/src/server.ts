import type { ServerDefinition } from '@plumbline-mcp/kit';
import manifest from '../package.json' with { type: 'json' };
import type { Dependencies } from './dependencies.ts';
import { chainPage, chainResource } from './resources.ts';
import { sequentialThinking } from './tools/sequential-thinking.ts';

export const sequentialThinkingServer: ServerDefinition<Dependencies> = {
  name: 'plumbline-mcp-sequential-thinking',
  title: 'Sequential thinking',
  version: manifest.version,
  instructions:
    'Records reasoning step by step, with revisions and branches. Thought 1 starts a chain; send its chainId with each later thought. ' +
    'thinking://chains/{chainId} reads a chain back.',
  tools: [sequentialThinking],
  resources: [chainResource, chainPage],
};
