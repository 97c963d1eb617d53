import type { ServerDefinition } from '@plumbline-mcp/kit';
import manifest from '../package.json' with { type: 'json' };
import type { Dependencies } from './dependencies.ts';
import { convertTime } from './tools/convert-time.ts';
import { getCurrentTime } from './tools/get-current-time.ts';

export const timeServer: ServerDefinition<Dependencies> = {
  name: 'plumbline-mcp-time',
  title: 'Time',
  version: manifest.version,
  instructions:
    'Tells the current time and converts times between zones. Use it instead of guessing an offset.',
  tools: [getCurrentTime, convertTime],
};
