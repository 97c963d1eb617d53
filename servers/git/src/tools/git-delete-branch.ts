import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { deleteBranch } from '../domain/changing/branches.ts';
import { flag, repo_path, textResult } from './shared.ts';

export const gitDeleteBranch = defineTool(
  'git_delete_branch',
  {
    title: 'Delete a branch',
    description: 'Deletes a local branch. One that is not merged needs force.',
    inputSchema: z.object({ repo_path, branch_name: z.string(), force: flag }),
    annotations: { ...DESTROYS, idempotentHint: true },
  },
  async ({ repo_path, branch_name, force = false }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return textResult(await deleteBranch(repo, branch_name, force, ctx));
  },
);
