import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { moveHunks } from '../domain/changing/hunks.ts';
import { reset } from '../domain/changing/reset.ts';
import { refuseUnused } from '../domain/changing/step.ts';
import { hunks, LONG_DEADLINE_MS, paths, repo_path, text, textResult } from './shared.ts';

export const gitReset = defineTool(
  'git_reset',
  {
    title: 'Unstage or reset',
    description:
      'Unstages everything, some paths, or hunks of one file. With target, moves the branch there: soft keeps the changes staged, mixed (default) unstaged, and hard discards them.',
    inputSchema: z.object({
      repo_path,
      paths,
      hunks,
      target: text.describe('Such as HEAD~1.'),
      mode: z.enum(['soft', 'mixed', 'hard']).optional(),
    }),
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, hunks, ...wanted }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    if (!hunks) return textResult(await reset(repo, wanted, ctx));
    refuseUnused('"hunks"', { target: wanted.target, mode: wanted.mode !== 'mixed' && wanted.mode });
    return textResult(await moveHunks(repo, 'unstage', wanted.paths, hunks));
  },
);
