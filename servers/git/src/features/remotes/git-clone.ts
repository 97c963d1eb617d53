import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { LONG_DEADLINE_MS, text, textResult } from '../../tools/shared.ts';
import { clone } from './clone.ts';

export const gitClone = defineTool(
  'git_clone',
  {
    title: 'Clone',
    description: 'Clones into a new folder inside the allowed ones. Needs --allow-remote.',
    inputSchema: z.object({
      url: z.string(),
      path: z.string(),
      branch: text,
      depth: z.int().min(1).optional().describe('Only this many latest commits.'),
    }),
    annotations: { ...ADDS, openWorldHint: true },
    deadlineMs: LONG_DEADLINE_MS,
  },
  async (wanted, { repositories }: Dependencies, ctx) => textResult(await clone(repositories, wanted, ctx)),
);
