import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { applyStash, dropStash, pushStash } from '../domain/changing/stash.ts';
import { refuseUnused } from '../domain/changing/step.ts';
import { flag, LONG_DEADLINE_MS, paths, repo_path, text, textResult } from './shared.ts';

export const gitStash = defineTool(
  'git_stash',
  {
    title: 'Stash',
    description:
      'Sets uncommitted changes aside (push), brings stash@{index} back (apply, pop), or discards it (drop).',
    inputSchema: z.object({
      repo_path,
      action: z.enum(['push', 'apply', 'pop', 'drop']).default('push'),
      // Git reads a number of nine digits as a time.
      index: z.int().min(0).max(99_999_999).default(0),
      message: text,
      paths,
      include_untracked: flag,
    }),
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, action, index, ...stashing }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    if (action === 'push') return textResult(await pushStash(repo, stashing));
    refuseUnused(`action "${action}"`, { paths: stashing.paths });
    return textResult(
      await (action === 'drop' ? dropStash(repo, index, ctx) : applyStash(repo, action, index)),
    );
  },
);
