import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import type { Dependencies } from '../dependencies.ts';
import { replay } from '../domain/changing/operations.ts';
import { LONG_DEADLINE_MS, replaying, textResult } from './shared.ts';

export const gitCherryPick = defineTool(
  'git_cherry_pick',
  {
    title: 'Cherry-pick',
    description: 'Copies commits onto the current branch.',
    inputSchema: replaying,
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, ...wanted }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return textResult(await replay(repo, 'cherry-pick', wanted, ctx));
  },
);
