import { DESTROYS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { repoTool } from '../../tools/define.ts';
import { action, flag, LONG_DEADLINE_MS, repo_path, text } from '../../tools/shared.ts';
import { rebase } from './merge-rebase-replay.ts';
import { STEP_ACTIONS } from './rebase-plan.ts';

export const gitRebase = repoTool(
  'git_rebase',
  {
    title: 'Rebase',
    description:
      "Replays the current branch's commits that upstream lacks on top of it, or on top of onto. With steps, edits history, and upstream is optional.",
    inputSchema: z.object({
      repo_path,
      upstream: text,
      onto: text,
      steps: z
        .array(z.object({ commit: z.string(), action: z.enum(STEP_ACTIONS), message: text }))
        .optional()
        .describe(
          'In the new order, oldest first. Other commits stay. squash and fixup fold into the step before, or if first, the commit before. edit stops there, to amend or split.',
        ),
      autosquash: flag.describe('Fold in fixup! and squash! commits.'),
      action,
    }),
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  (repo, wanted, ctx) => rebase(repo, wanted, ctx),
);
