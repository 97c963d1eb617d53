import { DESTROYS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { repoTool } from '../../tools/define.ts';
import { flag, LONG_DEADLINE_MS, repo_path, text } from '../../tools/shared.ts';
import { merge } from './merge-rebase-replay.ts';

export const gitMerge = repoTool(
  'git_merge',
  {
    title: 'Merge',
    description: 'Merges a revision into the current branch, or continues or aborts a merge.',
    inputSchema: z.object({
      repo_path,
      revision: text,
      message: text,
      fast_forward: z.enum(['allow', 'only', 'never']).optional(),
      squash: flag,
      action: z.enum(['start', 'continue', 'abort']).default('start'),
    }),
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  (repo, wanted, ctx) => merge(repo, wanted, ctx),
);
