import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { conflictPage } from '../domain/reading/conflict.ts';
import { cursor, repo_path, textResult } from './shared.ts';

export const gitShowConflict = defineTool(
  'git_show_conflict',
  {
    title: 'Show a conflict',
    description: 'Each conflict of a file as it is on disk, with line numbers and the base.',
    inputSchema: z.object({ repo_path, path: z.string(), cursor }),
    annotations: READS,
  },
  async ({ repo_path, path, cursor }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    const request = { tool: 'git_show_conflict', budget: ctx.budget, cursor };
    return textResult(await conflictPage(repo, path, request));
  },
);
