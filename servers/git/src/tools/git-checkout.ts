import { ADDS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { checkout } from '../domain/changing/branches.ts';
import { repoTool } from './define.ts';
import { branchCreation, LONG_DEADLINE_MS, repo_path } from './shared.ts';

export const gitCheckout = repoTool(
  'git_checkout',
  {
    title: 'Switch branch',
    description:
      'Switches to a local or remote branch, or detaches HEAD at a tag or commit. Keeps uncommitted work.',
    inputSchema: z.object({ repo_path, branch_name: z.string(), ...branchCreation }),
    annotations: ADDS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  (repo, wanted) => checkout(repo, wanted),
);
