import { defineTool, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { LIST_KINDS, listPage } from '../domain/reading/lists.ts';
import { cursor, repo_path, text, textResult } from './shared.ts';

export const gitList = defineTool(
  'git_list',
  {
    title: 'List tags, remotes and more',
    description:
      'Lists tags, remotes, stashes, worktrees, or the reflog (where a ref has been, to find lost commits).',
    inputSchema: z.object({
      repo_path,
      kind: z.enum(LIST_KINDS),
      ref: text.describe('For the reflog. Default: HEAD.'),
      max_count: z.int().min(1).default(100),
      cursor,
    }),
    annotations: READS,
  },
  async ({ repo_path, cursor, ...query }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    const request = { tool: 'git_list', budget: ctx.budget, cursor };
    return textResult(await listPage(repo, query, request));
  },
);
