import { ADDS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { repoTool } from '../../tools/define.ts';
import { flag, LONG_DEADLINE_MS, repo_path, text } from '../../tools/shared.ts';
import { fetchRemote } from './remotes.ts';

export const gitFetch = repoTool(
  'git_fetch',
  {
    title: 'Fetch',
    description: 'Fetches from a configured remote. Needs --allow-remote.',
    inputSchema: z.object({
      repo_path,
      remote: text,
      prune: flag.describe('Forget branches deleted there.'),
    }),
    annotations: { ...ADDS, idempotentHint: true, openWorldHint: true },
    deadlineMs: LONG_DEADLINE_MS,
  },
  (repo, { remote, prune }) => fetchRemote(repo, remote, prune),
);
