import { ADDS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { commit } from '../domain/changing/staging.ts';
import { repoTool } from './define.ts';
import { flag, LONG_DEADLINE_MS, paths, repo_path, text, textResult } from './shared.ts';

export const gitCommit = repoTool(
  'git_commit',
  {
    title: 'Commit',
    description:
      'Commits what is staged, with hooks and signing. amend replaces the last commit, and keeps its message if none is given.',
    inputSchema: z.object({
      repo_path,
      message: text,
      amend: flag,
      files: paths.describe('Commit only these, as they are on disk.'),
    }),
    annotations: ADDS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  async (repo, { message, amend, files }) => {
    const { hash, details } = await commit(repo, message, amend, files);
    // Scripts take the hash from the end of the first block.
    return textResult(`Changes committed successfully with hash ${hash}`, details);
  },
);
