import { READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { pagedTool } from '../../tools/define.ts';
import { cursor, repo_path, text } from '../../tools/shared.ts';
import { LIST_KINDS, listPage } from './lists.ts';

export const gitList = pagedTool(
  'git_list',
  {
    title: 'List tags, remotes and more',
    description:
      'Lists tags, remotes, stashes, worktrees, or the reflog (where a ref has been, to find lost commits).',
    inputSchema: z.object({
      repo_path,
      kind: z.enum(LIST_KINDS),
      ref: text.describe('For the reflog. Default: HEAD.'),
      contains: text.describe('Only tags that contain this commit.'),
      max_count: z.int().min(1).default(100),
      cursor,
    }),
    annotations: READS,
  },
  (repo, query, request) => listPage(repo, query, request),
);
