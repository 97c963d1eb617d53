import { ADDS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { moveHunks } from '../domain/changing/hunks.ts';
import { stage } from '../domain/changing/staging.ts';
import { repoTool } from './define.ts';
import { flag, hunks, LONG_DEADLINE_MS, repo_path } from './shared.ts';

export const gitAdd = repoTool(
  'git_add',
  {
    title: 'Stage files',
    description:
      'Stages files or folders ("." for all), deletions included, and marks conflicts as resolved.',
    inputSchema: z.object({
      repo_path,
      files: z.array(z.string()).min(1),
      hunks,
      force: flag.describe('Stage ignored files too.'),
    }),
    annotations: { ...ADDS, idempotentHint: true },
    deadlineMs: LONG_DEADLINE_MS,
  },
  (repo, { files, hunks, force }) =>
    hunks ? moveHunks(repo, 'stage', files, hunks) : stage(repo, files, force),
);
