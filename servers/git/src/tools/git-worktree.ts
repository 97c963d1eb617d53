import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { refuseUnused } from '../domain/changing/step.ts';
import { addWorktree, removeWorktree } from '../domain/changing/worktrees.ts';
import { listPage } from '../domain/reading/lists.ts';
import { branchCreation, LONG_DEADLINE_MS, repo_path, text, textResult } from './shared.ts';

export const gitWorktree = defineTool(
  'git_worktree',
  {
    title: 'Worktrees',
    description:
      'Checks a branch out in a second folder inside the allowed ones, lists such worktrees, or removes a clean one.',
    inputSchema: z.object({
      repo_path,
      action: z.enum(['add', 'list', 'remove']),
      path: text,
      branch_name: text,
      ...branchCreation,
    }),
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, action, path = '', ...branch }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    if (action === 'list') {
      const query = { kind: 'worktrees', max_count: 100 } as const;
      const request = { tool: 'git_list', budget: ctx.budget, toolArguments: { repo_path, ...query } };
      return textResult(await listPage(repo, query, request));
    }
    const folder = repositories.workTreeFolder(path, repo.folder);
    if (action === 'add') return textResult(await addWorktree(repo, folder, branch));
    refuseUnused('action "remove"', branch);
    return textResult(await removeWorktree(repo, folder));
  },
);
