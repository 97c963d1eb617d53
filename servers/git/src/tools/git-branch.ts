import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { branchPage } from '../domain/reading/lists.ts';
import { cursor, repo_path, text, textResult } from './shared.ts';

export const gitBranch = defineTool(
  'git_branch',
  {
    title: 'List branches',
    description: 'Lists branches, optionally only those that do or do not contain a commit.',
    inputSchema: z.object({
      repo_path,
      branch_type: z.enum(['local', 'remote', 'all']).default('local'),
      contains: text,
      not_contains: text,
      cursor,
    }),
    annotations: READS,
  },
  async ({ repo_path, cursor, ...query }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    const request = { tool: 'git_branch', budget: ctx.budget, cursor };
    return textResult(await branchPage(repo, query, request));
  },
);
