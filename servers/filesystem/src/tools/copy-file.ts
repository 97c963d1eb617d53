import { ADDS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { moveOrCopy } from '../domain/change/move-copy-delete.ts';
import { changingTool } from './define.ts';
import {
  changeOutput,
  changeReply,
  destination,
  irreversible,
  path,
  shownPath,
  TREE_DEADLINE_MS,
} from './shared.ts';

export const copyFile = changingTool(
  'copy_file',
  {
    title: 'Copy',
    description: 'Copies a file or a whole directory. Nothing is overwritten.',
    inputSchema: z.object({ source: path, destination, irreversible }),
    outputSchema: changeOutput,
    paths: ({ source, destination }) => [source, destination],
    annotations: { ...ADDS, idempotentHint: true },
    deadlineMs: TREE_DEADLINE_MS,
  },
  async ({ source, destination }, change) => {
    const { routes, ...undoInfo } = await moveOrCopy(change, 'copy', [{ source, destination }]);
    return changeReply({
      content: `Successfully copied ${shownPath(change.sandbox, source)} to ${shownPath(change.sandbox, routes[0]?.destination ?? destination)}`,
      ...undoInfo,
    });
  },
);
