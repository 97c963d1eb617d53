import { DESTROYS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { refuseUnused } from '../../domain/changing/step.ts';
import { repoTool } from '../../tools/define.ts';
import { flag, LONG_DEADLINE_MS, paths, repo_path, text } from '../../tools/shared.ts';
import { applyStash, dropStash, listStashes, pushStash } from './stash.ts';

export const gitStash = repoTool(
  'git_stash',
  {
    title: 'Stash',
    description:
      'Sets uncommitted changes aside (push), brings stash@{index} back (apply, pop), discards it (drop), or lists.',
    inputSchema: z.object({
      repo_path,
      action: z.enum(['push', 'apply', 'pop', 'drop', 'list']).default('push'),
      // Git reads a number of nine digits as a time.
      index: z.int().min(0).max(99_999_999).default(0),
      message: text,
      paths,
      include_untracked: flag,
    }),
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  (repo, { action, index, ...stashing }, ctx) => {
    if (action === 'list') return listStashes(repo);
    if (action === 'push') return pushStash(repo, stashing);
    refuseUnused(`action "${action}"`, { paths: stashing.paths });
    return action === 'drop' ? dropStash(repo, index, ctx) : applyStash(repo, action, index);
  },
);
