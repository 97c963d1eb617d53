import { ADDS, defineTool, Pace } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { makeDirectory } from '../domain/change/move-copy-delete.ts';
import { path, plainOutput, reply, shownPath } from './shared.ts';

export const createDirectory = defineTool(
  'create_directory',
  {
    title: 'Create a directory',
    description: 'Creates a directory with any missing parents. It is fine if it exists.',
    inputSchema: z.object({ path }),
    outputSchema: plainOutput,
    annotations: { ...ADDS, idempotentHint: true },
  },
  async ({ path }, workspace: Dependencies, ctx) => {
    await makeDirectory(workspace, workspace.sandbox.resolve(path, 'write'), new Pace(ctx));
    return reply({ content: `Successfully created directory ${shownPath(workspace.sandbox, path)}` });
  },
);
