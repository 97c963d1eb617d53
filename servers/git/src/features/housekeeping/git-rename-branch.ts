import { ADDS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { repoTool } from '../../tools/define.ts';
import { repo_path } from '../../tools/shared.ts';
import { renameBranch } from './rename-delete.ts';

export const gitRenameBranch = repoTool(
  'git_rename_branch',
  {
    title: 'Rename a branch',
    description: 'Renames a local branch.',
    inputSchema: z.object({ repo_path, branch_name: z.string(), new_name: z.string() }),
    annotations: ADDS,
  },
  (repo, { branch_name, new_name }) => renameBranch(repo, branch_name, new_name),
);
