import { DESTROYS } from '@plumbline-mcp/kit';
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

export const moveFile = changingTool(
  'move_file',
  {
    title: 'Move or rename',
    description: 'Moves or renames a file, link or directory. Nothing is overwritten.',
    inputSchema: z.object({ source: path, destination, irreversible }),
    outputSchema: changeOutput,
    paths: ({ source, destination }) => [source, destination],
    annotations: DESTROYS,
    deadlineMs: TREE_DEADLINE_MS,
  },
  async ({ source, destination }, change) => {
    const { routes, ...undoInfo } = await moveOrCopy(change, 'move', [{ source, destination }]);
    return changeReply({
      content: `Successfully moved ${shownPath(change.sandbox, source)} to ${shownPath(change.sandbox, routes[0]?.destination ?? destination)}`,
      ...undoInfo,
    });
  },
);
