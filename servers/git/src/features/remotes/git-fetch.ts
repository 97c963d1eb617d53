import { ADDS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { repoTool } from '../../tools/define.ts';
import { flag, LONG_DEADLINE_MS, repo_path, text } from '../../tools/shared.ts';
import { asAddress } from './clone.ts';
import { fetchRemote } from './remotes.ts';

export const gitFetch = repoTool(
  'git_fetch',
  {
    title: 'Fetch',
    description: 'Fetches from a remote. Needs --allow-remote.',
    inputSchema: z.object({
      repo_path,
      remote: text,
      url: text.describe('Adds remote with this address, if the user agrees.'),
      ref: text.describe('Only this, such as pull/12/head.'),
      prune: flag.describe('Forget branches deleted there.'),
    }),
    annotations: { ...ADDS, idempotentHint: true, openWorldHint: true },
    deadlineMs: LONG_DEADLINE_MS,
  },
  async (repo, { url, ...wanted }, ctx, { repositories }) =>
    fetchRemote(repo, { ...wanted, url: url && (await asAddress(repositories, url, ctx)) }, ctx),
);
