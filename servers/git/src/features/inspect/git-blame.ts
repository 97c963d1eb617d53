import { READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { pagedTool } from '../../tools/define.ts';
import { lineNumber, repo_path, text } from '../../tools/shared.ts';
import { blamePage, blameSchema } from './blame.ts';

export const gitBlame = pagedTool(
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
  (repo, query, request) => blamePage(repo, query, request),
);
