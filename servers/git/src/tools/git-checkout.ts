import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { checkout } from '../domain/changing/branches.ts';
import { branchCreation, LONG_DEADLINE_MS, repo_path, textResult } from './shared.ts';

export const gitCheckout = defineTool(
  'git_checkout',
  {
    title: 'Switch branch',
    description:
      'Switches to a local or remote branch, or detaches HEAD at a tag or commit. Keeps uncommitted work.',
    inputSchema: z.object({ repo_path, branch_name: z.string(), ...branchCreation }),
    annotations: ADDS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, ...wanted }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return textResult(await checkout(repo, wanted));
  },
);
