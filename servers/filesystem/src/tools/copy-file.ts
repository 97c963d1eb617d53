import { ADDS, defineTool, Pace } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { moveOrCopy } from '../domain/change/move-copy-delete.ts';
import { changeOutput, changeReply, path, shownPath, TREE_DEADLINE_MS } from './shared.ts';

export const copyFile = defineTool(
  'copy_file',
  {
    title: 'Copy',
    description:
      "Copies a file or a whole directory. The destination is the copy's full path, and must not exist.",
    inputSchema: z.object({ source: path, destination: path }),
    outputSchema: changeOutput,
    annotations: { ...ADDS, idempotentHint: true },
    deadlineMs: TREE_DEADLINE_MS,
  },
  async ({ source, destination }, workspace: Dependencies, ctx) => {
    const undoInfo = await moveOrCopy(
      workspace,
      { kind: 'copy', tool: 'copy_file' },
      [{ source, destination }],
      new Pace(ctx),
    );
    return changeReply({
      content: `Successfully copied ${shownPath(workspace.sandbox, source)} to ${shownPath(workspace.sandbox, destination)}`,
      ...undoInfo,
    });
  },
);
