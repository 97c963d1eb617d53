import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { deleteRemoteBranch, push } from '../domain/changing/push.ts';
import { flag, LONG_DEADLINE_MS, repo_path, requireRemoteAccess, text, textResult } from './shared.ts';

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
      delete: flag.describe('Delete branch on the remote.'),
    }),
    annotations: { ...DESTROYS, idempotentHint: true, openWorldHint: true },
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, delete: deletes, ...wanted }, dependencies: Dependencies, ctx) => {
    requireRemoteAccess(dependencies);
    const repo = await dependencies.repositories.open(repo_path, ctx);
    return textResult(await (deletes ? deleteRemoteBranch : push)(repo, wanted, ctx));
  },
);
