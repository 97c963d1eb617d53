import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { stage } from '../domain/changing/staging.ts';
import { flag, LONG_DEADLINE_MS, repo_path, say } from './shared.ts';

export const gitAdd = defineTool(
  'git_add',
  {
    title: 'Stage files',
    description:
      'Stages files or folders ("." for all), deletions included, and marks conflicts as resolved.',
    inputSchema: z.object({
      repo_path,
      files: z.array(z.string()).min(1),
      force: flag.describe('Stage ignored files too.'),
    }),
    annotations: { ...ADDS, idempotentHint: true },
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, files, force }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return say(await stage(repo, files, force));
  },
);
