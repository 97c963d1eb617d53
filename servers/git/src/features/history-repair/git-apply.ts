import { DESTROYS, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { repoTool } from '../../tools/define.ts';
import { action, flag, LONG_DEADLINE_MS, repo_path, text } from '../../tools/shared.ts';
import { applyPatch } from './apply.ts';
import { resume } from './operations.ts';
import { readPatch } from './patches.ts';

export const gitApply = repoTool(
  'git_apply',
  {
    title: 'Apply a patch',
    description:
      'Applies a diff, or commits mailed patches with their authors and messages. Conflicts stop it as they do a merge.',
    inputSchema: z.object({
      repo_path,
      patch: text,
      path: text.describe('A file, in place of patch.'),
      commit: flag.describe('Default: only a mailed patch.'),
      message: text.describe('Commits a plain diff.'),
      action,
    }),
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  (repo, { patch, path, action, ...committing }, ctx, { repositories }) => {
    if (action !== 'start') return resume(repo, 'am', action, ctx);
    if (!patch === !path) throw new UserError('Nothing was changed: pass either "patch" or "path".');
    const bytes = path ? readPatch(repositories.readable(path, repo.folder)) : Buffer.from(patch ?? '');
    return applyPatch(repo, bytes, committing);
  },
);
