import { DESTROYS, decodeCursor, defineTool, encodeCursor, Pace, paginate } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import type { PastChange } from '../domain/undo/journal.ts';
import { changesFor, describeChange, findChange, revert } from '../domain/undo/revert.ts';
import { cursor, pagedOutput, reply, TREE_DEADLINE_MS, withNotice } from './shared.ts';

const PAGE_SIZE = 50;

const render = (change: PastChange): string =>
  `${change.id} ${new Date(change.time).toISOString()} ${describeChange(change)}`;

export const undoChange = defineTool(
  'undo_change',
  {
    title: 'Undo a change',
    description:
      'Without id, lists the recent writes, edits, moves, copies and deletes, newest first, also from before a restart. ' +
      'With id, reverts that one, unless the file has changed since.',
    inputSchema: z.object({
      id: z.string().optional().describe('From the list, or "last".'),
      path: z.string().optional().describe('Only changes at or below this path.'),
      cursor,
    }),
    outputSchema: pagedOutput,
    annotations: DESTROYS,
    deadlineMs: TREE_DEADLINE_MS,
  },
  async ({ id, path, cursor }, workspace: Dependencies, ctx) => {
    const under = path ? workspace.sandbox.resolveEntry(path) : undefined;
    if (id) {
      const change = await findChange(workspace, id.trim(), under);
      const { notice } = await revert(workspace, change, new Pace(ctx));
      return reply({ content: `Undid ${change.id}: ${describeChange(change)}`, notice });
    }
    const query = ['undo_change', under];
    const before = decodeCursor(query, cursor, z.string());
    const older: PastChange[] = [];
    for await (const change of changesFor(workspace, under)) {
      if (before === undefined || change.id < before) older.push(change);
    }
    return paginate(older, {
      budget: ctx.budget,
      maxItems: PAGE_SIZE,
      tool: 'undo_change',
      continueAfter: (last) => ({ cursor: encodeCursor(query, last.id) }),
      describe: ({ length }) => `${length} of ${older.length} changes`,
      render: ({ items, nextCursor, notice }) =>
        reply({ content: withNotice(items.map(render), notice) || 'No changes to undo', nextCursor }),
    });
  },
);
