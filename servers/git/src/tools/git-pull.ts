import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { pull } from '../domain/changing/remotes.ts';
import { LONG_DEADLINE_MS, repo_path, requireRemoteAccess, text, textResult } from './shared.ts';

export const gitPull = defineTool(
  'git_pull',
  {
    title: 'Pull',
    description:
      'Brings a remote branch, by default the upstream, into the current one. Needs --allow-remote.',
    inputSchema: z.object({
      repo_path,
      remote: text,
      branch: text,
      mode: z.enum(['ff-only', 'merge', 'rebase']).default('ff-only'),
    }),
    annotations: { ...DESTROYS, openWorldHint: true },
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, ...wanted }, dependencies: Dependencies, ctx) => {
    requireRemoteAccess(dependencies);
    const repo = await dependencies.repositories.open(repo_path, ctx);
    return textResult(await pull(repo, wanted));
  },
);
