import { READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { statusPage, statusSchema } from '../domain/reading/status-page.ts';
import { pagedTool } from './define.ts';
import { cursor, paths, repo_path } from './shared.ts';

export const gitStatus = pagedTool(
  'git_status',
  {
    title: 'Status',
    description:
      'The branch, its upstream, any operation in progress, and the staged, conflicted, unstaged and untracked files.',
    inputSchema: z.object({ repo_path, paths, cursor }),
    outputSchema: statusSchema,
    annotations: READS,
  },
  (repo, { paths }, request) => statusPage(repo, paths, request),
);
