import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { diffPage } from '../domain/reading/diff.ts';
import { diffView, repo_path, textResult } from './shared.ts';

export const gitDiff = defineTool(
  'git_diff',
  {
    title: 'Compare revisions',
    description:
      'Compares a revision with the work tree, two revisions (a..b), or b with where it left a (a...b).',
    inputSchema: z.object({ repo_path, target: z.string(), ...diffView }),
    annotations: READS,
  },
  async ({ repo_path, target, cursor, ...view }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    const request = { tool: 'git_diff', budget: ctx.budget, cursor };
    return textResult(await diffPage(repo, { target }, view, request));
  },
);
