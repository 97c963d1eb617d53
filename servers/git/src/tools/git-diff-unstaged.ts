import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { diffPage } from '../domain/reading/diff.ts';
import { diffView, repo_path, textResult } from './shared.ts';

export const gitDiffUnstaged = defineTool(
  'git_diff_unstaged',
  {
    title: 'Unstaged changes',
    description: 'Changes to tracked files that are not staged yet.',
    inputSchema: z.object({ repo_path, ...diffView }),
    annotations: READS,
  },
  async ({ repo_path, cursor, ...view }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    const request = { tool: 'git_diff_unstaged', budget: ctx.budget, cursor };
    return textResult(await diffPage(repo, 'unstaged', view, request));
  },
);
