import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { showPage } from '../domain/reading/show.ts';
import { diffView, repo_path, textResult } from './shared.ts';

export const gitShow = defineTool(
  'git_show',
  {
    title: 'Show a commit',
    description: 'A commit with its changes against its first parent.',
    inputSchema: z.object({ repo_path, revision: z.string(), ...diffView }),
    annotations: READS,
  },
  async ({ repo_path, revision, cursor, ...view }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    const request = { tool: 'git_show', budget: ctx.budget, cursor };
    return textResult(await showPage(repo, revision, view, request));
  },
);
