import { DESTROYS, defineTool } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { unstage } from '../domain/changing/staging.ts';
import { paths, repo_path, say } from './shared.ts';

export const gitReset = defineTool(
  'git_reset',
  {
    title: 'Unstage',
    description: 'Unstages everything, or only some paths. Files on disk stay as they are.',
    inputSchema: z.object({ repo_path, paths }),
    annotations: { ...DESTROYS, idempotentHint: true },
  },
  async ({ repo_path, paths }, { repositories }: Dependencies, ctx) => {
    const repo = await repositories.open(repo_path, ctx);
    return say(await unstage(repo, paths));
  },
);
