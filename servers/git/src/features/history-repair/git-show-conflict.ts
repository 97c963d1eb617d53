import { READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { pagedTool } from '../../tools/define.ts';
import { cursor, repo_path } from '../../tools/shared.ts';
import { conflictPage } from './conflict.ts';

export const gitShowConflict = pagedTool(
  'git_show_conflict',
  {
    title: 'Show a conflict',
    description: 'Each conflict of a file as it is on disk, with line numbers and the base.',
    inputSchema: z.object({ repo_path, path: z.string(), cursor }),
    annotations: READS,
  },
  (repo, { path }, request) => conflictPage(repo, path, request),
);
