import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { filePage } from '../domain/reading/file.ts';
import { cursor, lineNumber, repo_path, text, textResult } from './shared.ts';

export const gitShowFile = defineTool(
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
  async ({ repo_path, cursor, ...query }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    const request = { tool: 'git_show_file', budget: ctx.budget, cursor };
    return textResult(await filePage(repo, query, request));
  },
);
