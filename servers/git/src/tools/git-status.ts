import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { statusPage, statusSchema } from '../domain/reading/status-page.ts';
import { cursor, paths, repo_path } from './shared.ts';

export const gitStatus = defineTool(
  'git_status',
  {
    title: 'Status',
    description:
      'The branch, its upstream, any operation in progress, and the staged, conflicted, unstaged and untracked files.',
    inputSchema: z.object({ repo_path, paths, cursor }),
    outputSchema: statusSchema,
    annotations: READS,
  },
  async ({ repo_path, paths, cursor }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return statusPage(repo, paths, { tool: 'git_status', budget: ctx.budget, cursor });
  },
);
