import { counted, DESTROYS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { moveOrCopy } from '../../domain/change/move-copy-delete.ts';
import { changingTool } from '../../tools/define.ts';
import {
  changeOutput,
  changeReply,
  destination,
  dryRun,
  irreversible,
  path,
  TREE_DEADLINE_MS,
} from '../../tools/shared.ts';

export const moveFiles = changingTool(
  'move_files',
  {
    title: 'Move several',
    description: 'Does move_file for many paths, making missing directories. All or none.',
    inputSchema: z.object({
      moves: z
        .array(z.object({ source: path, destination }))
        .min(1)
        .max(10_000),
      dryRun,
      irreversible,
    }),
    outputSchema: changeOutput,
    paths: ({ moves }) => moves.flatMap(({ source, destination }) => [source, destination]),
    annotations: DESTROYS,
    deadlineMs: TREE_DEADLINE_MS,
  },
  async ({ moves, dryRun }, change) => {
    const { changeId, notice } = await moveOrCopy(change, 'move', moves, dryRun);
    const amount = counted(moves.length, 'file or directory', 'files or directories');
    const content = dryRun ? `This was a dry run. It would move ${amount}.` : `Successfully moved ${amount}.`;
    return changeReply({ content, changeId, notice });
  },
);
