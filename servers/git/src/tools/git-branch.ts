import { READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { branchPage } from '../domain/reading/branches.ts';
import { pagedTool } from './define.ts';
import { cursor, repo_path, text } from './shared.ts';

export const gitBranch = pagedTool(
  'git_branch',
  {
    title: 'List branches',
    description: 'Lists branches, optionally only those that do or do not contain a commit.',
    inputSchema: z.object({
      repo_path,
      branch_type: z.enum(['local', 'remote', 'all']).default('local'),
      contains: text,
      not_contains: text,
      cursor,
    }),
    annotations: READS,
  },
  (repo, query, request) => branchPage(repo, query, request),
);
