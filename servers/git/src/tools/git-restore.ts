import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { restore } from '../domain/changing/restore.ts';
import { flag, LONG_DEADLINE_MS, repo_path, text, textResult } from './shared.ts';

export const gitRestore = defineTool(
  'git_restore',
  {
    title: 'Restore files',
    description: 'Overwrites files on disk from the index, a revision, or one side of a conflict.',
    inputSchema: z.object({
      repo_path,
      paths: z.array(z.string()).min(1),
      source: text.describe('A revision.'),
      side: z.enum(['ours', 'theirs']).optional(),
      staged: flag.describe('Restore the index too, by default from HEAD.'),
      discard: flag.describe('Needed when uncommitted changes would be lost.'),
    }),
    annotations: { ...DESTROYS, idempotentHint: true },
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, ...wanted }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return textResult(await restore(repo, wanted, ctx));
  },
);
