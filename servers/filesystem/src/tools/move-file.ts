import { DESTROYS, defineTool, Pace } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { moveOrCopy } from '../domain/change/move-copy-delete.ts';
import { changeOutput, changeReply, path, shownPath, TREE_DEADLINE_MS } from './shared.ts';

export const moveFile = defineTool(
  'move_file',
  {
    title: 'Move or rename',
    description:
      'Moves or renames a file, link or directory. The destination is its full new path, and must not exist.',
    inputSchema: z.object({ source: path, destination: path }),
    outputSchema: changeOutput,
    annotations: DESTROYS,
    deadlineMs: TREE_DEADLINE_MS,
  },
  async ({ source, destination }, workspace: Dependencies, ctx) => {
    const undoInfo = await moveOrCopy(
      workspace,
      { kind: 'move', tool: 'move_file' },
      [{ source, destination }],
      new Pace(ctx),
    );
    return changeReply({
      content: `Successfully moved ${shownPath(workspace.sandbox, source)} to ${shownPath(workspace.sandbox, destination)}`,
      ...undoInfo,
    });
  },
);
