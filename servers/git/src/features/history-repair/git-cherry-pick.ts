import { DESTROYS } from '@plumbline-mcp/kit';
import { repoTool } from '../../tools/define.ts';
import { LONG_DEADLINE_MS, replaying } from '../../tools/shared.ts';
import { replay } from './merge-rebase-replay.ts';

export const gitCherryPick = repoTool(
  'git_cherry_pick',
  {
    title: 'Cherry-pick',
    description: 'Copies commits onto the current branch.',
    inputSchema: replaying,
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  (repo, wanted, ctx) => replay(repo, 'cherry-pick', wanted, ctx),
);
