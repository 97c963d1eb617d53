import { counted, DESTROYS, defineTool, Pace } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { moveOrCopy } from '../domain/change/move-copy-delete.ts';
import { changeOutput, changeReply, dryRun, path, TREE_DEADLINE_MS } from './shared.ts';

export const moveFiles = defineTool(
  'move_files',
  {
    title: 'Move several',
    description:
      'Does move_file for many paths, making missing directories. All or none, and one undo_change reverts it.',
    inputSchema: z.object({
      moves: z
        .array(z.object({ source: path, destination: path }))
        .min(1)
        .max(10_000),
      dryRun,
    }),
    outputSchema: changeOutput,
    annotations: DESTROYS,
    deadlineMs: TREE_DEADLINE_MS,
  },
  async ({ moves, dryRun }, workspace: Dependencies, ctx) => {
    const undoInfo = await moveOrCopy(
      workspace,
      { kind: 'move', tool: 'move_files', dryRun },
      moves,
      new Pace(ctx),
    );
    const amount = counted(moves.length, 'file or directory', 'files or directories');
    const content = dryRun ? `This was a dry run. It would move ${amount}.` : `Successfully moved ${amount}.`;
    return changeReply({ content, ...undoInfo });
  },
);
