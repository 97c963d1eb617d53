import { DESTROYS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { moveHunks } from '../domain/changing/hunks.ts';
import { reset } from '../domain/changing/reset.ts';
import { untrack } from '../domain/changing/staging.ts';
import { refuseUnused } from '../domain/changing/step.ts';
import { repoTool } from './define.ts';
import { flag, hunks, LONG_DEADLINE_MS, paths, repo_path, text } from './shared.ts';

export const gitReset = repoTool(
  'git_reset',
  {
    title: 'Unstage or reset',
    description:
      'Unstages everything, some paths, or hunks of one file. With target, moves the branch there: soft keeps the changes staged, mixed (default) unstaged, and hard discards them.',
    inputSchema: z.object({
      repo_path,
      paths,
      hunks,
      untrack: flag.describe('Stop tracking paths, and keep them on disk.'),
      target: text.describe('Such as HEAD~1.'),
      mode: z.enum(['soft', 'mixed', 'hard']).optional(),
    }),
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  (repo, { hunks, untrack: untracks, ...wanted }, ctx) => {
    if (untracks) {
      refuseUnused('"untrack"', {
        hunks,
        target: wanted.target,
        mode: wanted.mode !== 'mixed' && wanted.mode,
      });
      return untrack(repo, wanted.paths);
    }
    if (!hunks) return reset(repo, wanted, ctx);
    refuseUnused('"hunks"', { target: wanted.target, mode: wanted.mode !== 'mixed' && wanted.mode });
    return moveHunks(repo, 'unstage', wanted.paths, hunks);
  },
);
