import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { merge } from '../domain/changing/operations.ts';
import { flag, LONG_DEADLINE_MS, repo_path, text, textResult } from './shared.ts';

export const gitMerge = defineTool(
  'git_merge',
  {
    title: 'Merge',
    description: 'Merges a revision into the current branch, or continues or aborts a merge.',
    inputSchema: z.object({
      repo_path,
      revision: text,
      message: text,
      fast_forward: z.enum(['allow', 'only', 'never']).optional(),
      squash: flag,
      action: z.enum(['start', 'continue', 'abort']).default('start'),
    }),
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, ...wanted }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return textResult(await merge(repo, wanted, ctx));
  },
);
