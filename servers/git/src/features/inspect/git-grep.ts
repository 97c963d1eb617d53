import { READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { pagedTool } from '../../tools/define.ts';
import { cursor, flag, paths, repo_path } from '../../tools/shared.ts';
import { grepPage } from './grep.ts';

export const gitGrep = pagedTool(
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
  (repo, query, request) => grepPage(repo, query, request),
);
