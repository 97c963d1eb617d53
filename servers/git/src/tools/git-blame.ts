import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { blamePage, blameSchema } from '../domain/reading/blame.ts';
import { lineNumber, repo_path, text } from './shared.ts';

export const gitBlame = defineTool(
  'git_blame',
  {
    title: 'Blame',
    description: 'The commit, author and day that last changed each line of a file.',
    inputSchema: z.object({
      repo_path,
      path: z.string(),
      revision: text.describe('Default: the work tree.'),
      start_line: lineNumber,
      end_line: lineNumber,
    }),
    outputSchema: blameSchema,
    annotations: READS,
  },
  async ({ repo_path, ...query }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return blamePage(repo, query, { tool: 'git_blame', budget: ctx.budget });
  },
);
