import { DESTROYS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { repoTool } from '../../tools/define.ts';
import { flag, LONG_DEADLINE_MS, repo_path, text } from '../../tools/shared.ts';
import { deleteRemoteBranch, push } from './push.ts';

export const gitPush = repoTool(
  'git_push',
  {
    title: 'Push',
    description:
      'Pushes a branch (default: the current one) or a tag, and sets a missing upstream. Needs --allow-remote.',
    inputSchema: z.object({
      repo_path,
      remote: text,
      branch: text,
      tag: text.describe('Push this tag, and no branch.'),
      force_with_lease: flag.describe('Replace remote commits, if this branch has had them all.'),
      delete: flag.describe('Delete branch on the remote.'),
    }),
    annotations: { ...DESTROYS, idempotentHint: true, openWorldHint: true },
    deadlineMs: LONG_DEADLINE_MS,
  },
  (repo, { delete: deletes, ...wanted }, ctx) => (deletes ? deleteRemoteBranch : push)(repo, wanted, ctx),
);
