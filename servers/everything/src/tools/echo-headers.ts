import { defineTool, prettyJson, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { say } from './shared.ts';

export const echoHeaders = defineTool(
  'echo-headers',
  {
    title: 'Echo mirrored headers',
    description:
      'Its arguments are marked x-mcp-header, so a 2026-07-28 HTTP client must repeat them in Mcp-Param headers. Returns those headers as they arrived.',
    inputSchema: z.object({
      region: z.string(),
      priority: z.int().optional(),
      verbose: z.boolean().optional(),
    }),
    listing: {
      inputSchema: {
        type: 'object',
        properties: {
          region: { type: 'string', description: 'Try text that is not ASCII.', 'x-mcp-header': 'Region' },
          priority: { type: 'integer', description: 'Any whole number.', 'x-mcp-header': 'Priority' },
          verbose: { type: 'boolean', description: 'Either value.', 'x-mcp-header': 'Verbose' },
        },
        required: ['region'],
      },
    },
    annotations: READS,
  },
  (_args, _dependencies, { request }) => {
    const headers = [...(request.http?.req?.headers ?? [])].filter(([name]) => name.startsWith('mcp-param-'));
    return say(prettyJson(Object.fromEntries(headers)));
  },
);
