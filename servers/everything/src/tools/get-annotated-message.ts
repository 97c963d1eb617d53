import type { ContentBlock, TextContent } from '@modelcontextprotocol/server';
import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { PNG } from '../domain/media.ts';

const MESSAGES = {
  error: { text: 'Error: Operation failed', annotations: { priority: 1, audience: ['user', 'assistant'] } },
  success: { text: 'Operation completed successfully', annotations: { priority: 0.7, audience: ['user'] } },
  debug: {
    text: 'Debug: Cache hit ratio 0.95, latency 150ms',
    annotations: { priority: 0.3, audience: ['assistant'] },
  },
} satisfies Record<string, Omit<TextContent, 'type'>>;

const IMAGE: ContentBlock = { type: 'image', ...PNG, annotations: { priority: 0.5, audience: ['user'] } };

export const getAnnotatedMessage = defineTool(
  'get-annotated-message',
  {
    title: 'Get an annotated message',
    description: 'Returns content that says who it is for and how much it matters.',
    inputSchema: z.object({
      messageType: z.enum(['error', 'success', 'debug']).describe('Each has its own audience and priority.'),
      includeImage: z.boolean().default(false).describe('Add an annotated image.'),
    }),
    annotations: READS,
  },
  ({ messageType, includeImage }) => ({
    content: [{ type: 'text', ...MESSAGES[messageType] }, ...(includeImage ? [IMAGE] : [])],
  }),
);
