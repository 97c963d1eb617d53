import { READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { filePage } from '../../domain/reading/file.ts';
import { pagedTool } from '../../tools/define.ts';
import { cursor, either, lineNumber, repo_path, text } from '../../tools/shared.ts';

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
      offset: z.int().min(0).optional().describe('Same as start_line.'),
      limit: lineNumber.describe('How many lines.'),
      encoding: text.describe('If not UTF-8, such as gbk.'),
      cursor,
    }),
    annotations: READS,
  },
  (repo, { offset, limit, ...query }, request) => {
    const start_line = either('"start_line" and "offset"', query.start_line, offset) || 1;
    const end_line = either('"end_line" and "limit"', query.end_line, limit && start_line + limit - 1);
    return filePage(repo, { ...query, start_line, end_line }, request);
  },
);
