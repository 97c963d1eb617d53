import type { TextContent } from '@modelcontextprotocol/server';
import { textBlock } from '@plumbline-mcp/kit';
import * as z from 'zod';

export const NO_ARGUMENTS = z.object({});

export const say = (text: string): { content: TextContent[] } => ({ content: [textBlock(text)] });

export const intervalMs = z
  .int()
  .min(10)
  .max(3_600_000)
  .default(5000)
  .describe('Time between two events, in ms.');

export const samplingArguments = z.object({
  prompt: z.string().describe("What to ask the client's model."),
  maxTokens: z.int().min(1).default(100).describe('Most tokens in the answer.'),
});
