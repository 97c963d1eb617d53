import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { say } from './shared.ts';

const WEATHER = {
  'New York': { temperature: 33, conditions: 'Cloudy', humidity: 82 },
  Chicago: { temperature: 36, conditions: 'Light rain / drizzle', humidity: 82 },
  'Los Angeles': { temperature: 73, conditions: 'Sunny / Clear', humidity: 48 },
};

export const getStructuredContent = defineTool(
  'get-structured-content',
  {
    title: 'Get structured content',
    description:
      'Returns made-up weather as structured content that fits an output schema, and as JSON text.',
    inputSchema: z.object({ location: z.enum(['New York', 'Chicago', 'Los Angeles']).describe('The city.') }),
    outputSchema: z.object({
      temperature: z.number().describe('Degrees Fahrenheit.'),
      conditions: z.string(),
      humidity: z.number().describe('Per cent.'),
    }),
    annotations: READS,
  },
  ({ location }) => ({ ...say(JSON.stringify(WEATHER[location])), structuredContent: WEATHER[location] }),
);
