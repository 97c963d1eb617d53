import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { commit } from '../domain/changing/staging.ts';
import { flag, LONG_DEADLINE_MS, repo_path, say, text } from './shared.ts';

export const gitCommit = defineTool(
  'git_commit',
  {
    title: 'Commit',
    description:
      'Commits what is staged, with hooks and signing. amend replaces the last commit, and keeps its message if none is given.',
    inputSchema: z.object({ repo_path, message: text, amend: flag }),
    annotations: ADDS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, message, amend }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    const { hash, details } = await commit(repo, message, amend);
    // Scripts take the hash from the end of the first block.
    return say(`Changes committed successfully with hash ${hash}`, details);
  },
);
