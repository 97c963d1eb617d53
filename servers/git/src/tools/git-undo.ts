import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { listSteps, undo } from '../domain/changing/undo.ts';
import { cursor, LONG_DEADLINE_MS, repo_path, text, textResult } from './shared.ts';

export const gitUndo = defineTool(
  'git_undo',
  {
    title: 'Undo a step',
    description:
      'Without id, lists the changing calls made here. With one, takes that call back: refs, index and files. Refuses if later work would be lost. A push cannot be taken back.',
    inputSchema: z.object({ repo_path, id: text.describe('"last", or an id from the list.'), cursor }),
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, id, cursor }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    if (id) return textResult(await undo(repo, id, repositories));
    return textResult(await listSteps(repo, { tool: 'git_undo', budget: ctx.budget, cursor }));
  },
);
