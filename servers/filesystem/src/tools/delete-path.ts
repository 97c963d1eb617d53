import { DESTROYS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { remove } from '../domain/change/move-copy-delete.ts';
import { changingTool } from './define.ts';
import { changeOutput, changeReply, irreversible, path, shownPath, TREE_DEADLINE_MS } from './shared.ts';

export const deletePath = changingTool(
  'delete_path',
  {
    title: 'Delete',
    description:
      'Deletes a file, a link (not its target) or a directory. One that is not empty needs recursive, and the user is asked if the client can.',
    inputSchema: z.object({ path, recursive: z.boolean().default(false), irreversible }),
    outputSchema: changeOutput,
    paths: ({ path }) => [path],
    annotations: { ...DESTROYS, idempotentHint: true },
    deadlineMs: TREE_DEADLINE_MS,
  },
  async ({ path, recursive }, change) => {
    const target = change.sandbox.resolveEntry(path, 'write');
    const { removed, ...undoInfo } = await remove(change, target, recursive);
    return changeReply({
      content: `Successfully deleted ${shownPath(change.sandbox, path)}: ${removed}`,
      ...undoInfo,
    });
  },
);
