import { DESTROYS } from '@plumbline-mcp/kit';
import { repoTool } from '../../tools/define.ts';
import { LONG_DEADLINE_MS, replaying } from '../../tools/shared.ts';
import { replay } from './merge-rebase-replay.ts';

export const gitRevert = repoTool(
  'git_revert',
  {
    title: 'Revert',
    description: 'Undoes commits by making new ones.',
    inputSchema: replaying,
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  (repo, wanted, ctx) => replay(repo, 'revert', wanted, ctx),
);
