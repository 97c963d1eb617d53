import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { grepPage } from '../domain/reading/grep.ts';
import { cursor, flag, paths, repo_path, textResult } from './shared.ts';

export const gitGrep = defineTool(
  'git_grep',
  {
    title: 'Search a revision',
    description: 'Finds lines in the files of a revision (default: HEAD).',
    inputSchema: z.object({
      repo_path,
      pattern: z.string().min(1),
      revision: z.string().default('HEAD'),
      paths,
      regex: flag.describe('POSIX extended. Default: literal text.'),
      ignore_case: flag,
      cursor,
    }),
    annotations: READS,
  },
  async ({ repo_path, cursor, ...query }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return textResult(await grepPage(repo, query, { tool: 'git_grep', budget: ctx.budget, cursor }));
  },
);
