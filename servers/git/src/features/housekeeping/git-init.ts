import { ADDS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { text, textResult } from '../../tools/shared.ts';
import { init } from './init.ts';

export const gitInit = defineTool(
  'git_init',
  {
    title: 'Create a repository',
    description: 'Creates a repository in a folder inside the allowed ones.',
    inputSchema: z.object({ repo_path: z.string(), initial_branch: text }),
    annotations: ADDS,
  },
  async ({ repo_path, initial_branch }, { repositories }: Dependencies, ctx) =>
    textResult(await init(repositories, repo_path, initial_branch, ctx)),
);
