import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { fetchRemote } from '../domain/changing/remotes.ts';
import { flag, LONG_DEADLINE_MS, repo_path, requireRemoteAccess, text, textResult } from './shared.ts';

export const gitFetch = defineTool(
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
  async ({ repo_path, remote, prune }, dependencies: Dependencies, ctx) => {
    requireRemoteAccess(dependencies);
    const repo = await dependencies.repositories.open(repo_path, ctx);
    return textResult(await fetchRemote(repo, remote, prune));
  },
);
