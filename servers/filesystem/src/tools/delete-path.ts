import { DESTROYS, defineTool, Pace } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { remove } from '../domain/change/move-copy-delete.ts';
import { changeOutput, changeReply, irreversible, path, shownPath, TREE_DEADLINE_MS } from './shared.ts';

export const deletePath = defineTool(
  'delete_path',
  {
    title: 'Delete',
    description:
      'Deletes a file, a link (not its target) or a directory. One that is not empty needs recursive, and the user is asked if the client can.',
    inputSchema: z.object({ path, recursive: z.boolean().default(false), irreversible }),
    outputSchema: changeOutput,
    annotations: { ...DESTROYS, idempotentHint: true },
    deadlineMs: TREE_DEADLINE_MS,
  },
  async ({ path, recursive, irreversible = false }, workspace: Dependencies, ctx) => {
    const target = workspace.sandbox.resolveEntry(path, 'write');
    const removal = {
      recursive,
      irreversible,
      confirm: ctx.clientCan.elicit ? ctx.requireConfirmation : undefined,
    };
    const { removed, ...undoInfo } = await remove(workspace, target, removal, new Pace(ctx));
    return changeReply({
      content: `Successfully deleted ${shownPath(workspace.sandbox, path)}: ${removed}`,
      ...undoInfo,
    });
  },
);
