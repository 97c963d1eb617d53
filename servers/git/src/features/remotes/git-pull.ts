import { DESTROYS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { repoTool } from '../../tools/define.ts';
import { LONG_DEADLINE_MS, repo_path, text } from '../../tools/shared.ts';
import { pull } from './remotes.ts';

export const gitPull = repoTool(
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
  (repo, wanted) => pull(repo, wanted),
);
