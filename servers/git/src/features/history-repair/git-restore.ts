import { DESTROYS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { repoTool } from '../../tools/define.ts';
import { flag, hunks, LONG_DEADLINE_MS, repo_path, text } from '../../tools/shared.ts';
import { restore } from './restore.ts';

export const gitRestore = repoTool(
  'git_restore',
  {
    title: 'Restore files',
    description: 'Overwrites files on disk from the index, a revision, or one side of a conflict.',
    inputSchema: z.object({
      repo_path,
      paths: z.array(z.string()).min(1),
      hunks,
      source: text.describe('A revision.'),
      side: z
        .enum(['ours', 'theirs'])
        .optional()
        .describe('Wins where lines clash. In a rebase, ours is the new base.'),
      staged: flag.describe('The index too, by default from HEAD. To only unstage, use git_reset.'),
      discard: flag.describe('Needed when uncommitted changes would be lost.'),
    }),
    annotations: { ...DESTROYS, idempotentHint: true },
    deadlineMs: LONG_DEADLINE_MS,
  },
  (repo, wanted, ctx) => restore(repo, wanted, ctx),
);
