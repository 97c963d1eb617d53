import { READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { diffPage } from '../domain/reading/diff.ts';
import { pagedTool } from './define.ts';
import { diffView, repo_path } from './shared.ts';

export const gitDiffUnstaged = pagedTool(
  'git_diff_unstaged',
  {
    title: 'Unstaged changes',
    description: 'Changes to tracked files that are not staged yet.',
    inputSchema: z.object({ repo_path, ...diffView }),
    annotations: READS,
  },
  (repo, view, request) => diffPage(repo, 'unstaged', view, request),
);
