import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import type { Dependencies } from '../dependencies.ts';
import { replay } from '../domain/changing/operations.ts';
import { LONG_DEADLINE_MS, replaying, textResult } from './shared.ts';

export const gitRevert = defineTool(
  'git_revert',
  {
    title: 'Revert',
    description: 'Undoes commits by making new ones.',
    inputSchema: replaying,
    annotations: DESTROYS,
    deadlineMs: LONG_DEADLINE_MS,
  },
  async ({ repo_path, ...wanted }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return textResult(await replay(repo, 'revert', wanted, ctx));
  },
);
