import { ADDS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { createBranch } from '../domain/changing/branches.ts';
import { repoTool } from './define.ts';
import { repo_path, text } from './shared.ts';

export const gitCreateBranch = repoTool(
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
  (repo, { branch_name, base_branch }) => createBranch(repo, branch_name, base_branch),
);
