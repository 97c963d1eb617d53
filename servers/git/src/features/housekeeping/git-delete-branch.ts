import { DESTROYS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { repoTool } from '../../tools/define.ts';
import { flag, repo_path } from '../../tools/shared.ts';
import { deleteBranch } from './rename-delete.ts';

export const gitDeleteBranch = repoTool(
  'git_delete_branch',
  {
    title: 'Delete a branch',
    description: 'Deletes a local branch. One that is not merged needs force.',
    inputSchema: z.object({ repo_path, branch_name: z.string(), force: flag }),
    annotations: { ...DESTROYS, idempotentHint: true },
  },
  (repo, { branch_name, force = false }, ctx) => deleteBranch(repo, branch_name, force, ctx),
);
