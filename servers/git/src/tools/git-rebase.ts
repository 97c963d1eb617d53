import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { rebase } from '../domain/changing/operations.ts';
import { STEP_ACTIONS } from '../domain/changing/rebase-plan.ts';
import { action, flag, LONG_DEADLINE_MS, repo_path, text, textResult } from './shared.ts';

export const gitRebase = defineTool(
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
          'In the new order, oldest first. Other commits stay. squash and fixup fold into the step before, or if first, the commit before.',
        ),
      autosquash: flag.describe('Fold in fixup! and squash! commits.'),
      action,
    }),
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, ...wanted }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return textResult(await rebase(repo, wanted, ctx));
  },
);
