import { READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { diffPage } from '../domain/reading/diff.ts';
import { pagedTool } from './define.ts';
import { diffView, repo_path } from './shared.ts';

export const gitDiff = pagedTool(
  'git_diff',
  {
    title: 'Compare revisions',
    description:
      'Compares a revision with the work tree, two revisions (a..b), or b with where it left a (a...b).',
    inputSchema: z.object({ repo_path, target: z.string().default('HEAD'), ...diffView }),
    annotations: READS,
  },
  (repo, { target, ...view }, request) => diffPage(repo, { target }, view, request),
);
