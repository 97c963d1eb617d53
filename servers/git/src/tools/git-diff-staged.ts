import { READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { diffPage } from '../domain/reading/diff.ts';
import { pagedTool } from './define.ts';
import { diffView, repo_path } from './shared.ts';

export const gitDiffStaged = pagedTool(
  'git_diff_staged',
  {
    title: 'Staged changes',
    description: 'The changes that the next commit would hold.',
    inputSchema: z.object({ repo_path, ...diffView }),
    annotations: READS,
  },
  (repo, view, request) => diffPage(repo, 'staged', view, request),
);
