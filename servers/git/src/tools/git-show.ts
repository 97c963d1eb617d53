import { READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { showPage } from '../domain/reading/show.ts';
import { pagedTool } from './define.ts';
import { diffView, repo_path } from './shared.ts';

export const gitShow = pagedTool(
  'git_show',
  {
    title: 'Show a commit',
    description: 'A commit with its changes against its first parent.',
    inputSchema: z.object({ repo_path, revision: z.string().default('HEAD'), ...diffView }),
    annotations: READS,
  },
  (repo, { revision, ...view }, request) => showPage(repo, revision, view, request),
);
