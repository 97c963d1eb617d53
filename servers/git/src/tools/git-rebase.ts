import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { rebase } from '../domain/changing/operations.ts';
import { action, LONG_DEADLINE_MS, repo_path, say, text } from './shared.ts';

export const gitRebase = defineTool(
  'git_rebase',
  {
    title: 'Rebase',
    description: "Replays the current branch's commits that upstream lacks on top of it, or on top of onto.",
    inputSchema: z.object({ repo_path, upstream: text, onto: text, action }),
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, ...wanted }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return say(await rebase(repo, wanted, ctx));
  },
);
