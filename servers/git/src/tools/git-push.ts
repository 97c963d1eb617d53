import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { push } from '../domain/changing/remotes.ts';
import { flag, LONG_DEADLINE_MS, repo_path, requireRemoteAccess, say, text } from './shared.ts';

export const gitPush = defineTool(
  'git_push',
  {
    title: 'Push',
    description:
      'Pushes a branch (default: the current one) or a tag, and sets a missing upstream. Needs --allow-remote.',
    inputSchema: z.object({
      repo_path,
      remote: text,
      branch: text,
      tag: text,
      force_with_lease: flag.describe('Replace remote commits, if this branch has had them all.'),
    }),
    annotations: { ...DESTROYS, idempotentHint: true, openWorldHint: true },
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, ...wanted }, dependencies: Dependencies, ctx) => {
    requireRemoteAccess(dependencies);
    const repo = await dependencies.repositories.open(repo_path, ctx);
    return say(await push(repo, wanted, ctx));
  },
);
