import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { createBranch } from '../domain/changing/branches.ts';
import { repo_path, text, textResult } from './shared.ts';

export const gitCreateBranch = defineTool(
  'git_create_branch',
  {
    title: 'Create a branch',
    description: 'Creates a branch without switching to it.',
    inputSchema: z.object({
      repo_path,
      branch_name: z.string(),
      base_branch: text.describe('Any revision. Default: HEAD.'),
    }),
    annotations: ADDS,
  },
  async ({ repo_path, branch_name, base_branch }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return textResult(await createBranch(repo, branch_name, base_branch));
  },
);
