import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { renameBranch } from '../domain/changing/branches.ts';
import { repo_path, textResult } from './shared.ts';

export const gitRenameBranch = defineTool(
  'git_rename_branch',
  {
    title: 'Rename a branch',
    description: 'Renames a local branch.',
    inputSchema: z.object({ repo_path, branch_name: z.string(), new_name: z.string() }),
    annotations: ADDS,
  },
  async ({ repo_path, branch_name, new_name }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return textResult(await renameBranch(repo, branch_name, new_name));
  },
);
