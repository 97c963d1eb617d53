import { DESTROYS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { refuseUnused } from '../../domain/changing/step.ts';
import { repoTool } from '../../tools/define.ts';
import { branchCreation, LONG_DEADLINE_MS, repo_path, text } from '../../tools/shared.ts';
import { addWorktree, removeWorktree } from './worktrees.ts';

export const gitWorktree = repoTool(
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
  (repo, { action, path = '', ...branch }, _ctx, { repositories }) => {
    if (action === 'list') return repo.query(['worktree', 'list']);
    const folder = repositories.workTreeFolder(path, repo.folder);
    if (action === 'add') return addWorktree(repo, folder, branch);
    refuseUnused('action "remove"', branch);
    return removeWorktree(repo, folder);
  },
);
