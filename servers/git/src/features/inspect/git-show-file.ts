import { READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { filePage } from '../../domain/reading/file.ts';
import { pagedTool } from '../../tools/define.ts';
import { cursor, lineNumber, repo_path, text } from '../../tools/shared.ts';

export const gitShowFile = pagedTool(
  'git_show_file',
  {
    title: 'File at a revision',
    description: 'The text of a file, or the entries of a folder, at a revision. ":0" is the index.',
    inputSchema: z.object({
      repo_path,
      path: z.string(),
      revision: z.string().default('HEAD'),
      start_line: lineNumber,
      end_line: lineNumber,
      encoding: text.describe('If not UTF-8, such as gbk.'),
      cursor,
    }),
    annotations: READS,
  },
  (repo, query, request) => filePage(repo, query, request),
);
