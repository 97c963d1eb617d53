import { DESTROYS, decodeCursor, encodeCursor, paginate, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import type { Change } from '../../domain/change/change.ts';
import { changingTool } from '../../tools/define.ts';
import {
  changeReply,
  cursor,
  irreversible,
  pagedOutput,
  reply,
  TREE_DEADLINE_MS,
  withNotice,
} from '../../tools/shared.ts';
import { changesFor, findFirst, inOrderOfLast, noSuchChange } from './choose.ts';
import type { Journal, PastChange } from './journal.ts';
import { ChangedSinceError, describeChange, revert } from './revert.ts';

const PAGE_SIZE = 50;

const render = (change: PastChange): string =>
  `${change.id} ${new Date(change.time).toISOString()} ${describeChange(change)}`;

export const undoChange = changingTool(
  'undo_change',
  {
    title: 'Undo a change',
    description:
      'Without id, lists the recent writes, edits, moves, copies and deletes, newest first, also from before a restart. ' +
      'With id, reverts that one, unless the file has changed since. Undo an undo by its id.',
    inputSchema: z.object({
      id: z.string().optional().describe('From the list, or "last", which goes further back each time.'),
      path: z.string().optional().describe('Only changes at or below this path.'),
      cursor,
      irreversible,
    }),
    outputSchema: pagedOutput.extend({ changeId: z.string().optional() }),
    paths: () => [],
    annotations: DESTROYS,
    deadlineMs: TREE_DEADLINE_MS,
  },
  async ({ id, path, cursor }, change: Change & Dependencies & { journal: Journal }, ctx) => {
    const under = path ? change.sandbox.resolveEntry(path) : undefined;
    const changes = () => changesFor(change.journal, change, under);
    if (id) {
      const inOrder = () => inOrderOfLast(change.journal, changes());
      const past = await (id.trim() === 'last'
        ? findFirst(inOrder(), () => true)
        : findFirst(changes(), (it) => it.id === id.trim()));
      if (!past) throw noSuchChange(id.trim());
      const undoInfo = await revert(change, past).catch(async (error) => {
        const earlier =
          error instanceof ChangedSinceError && (await findFirst(inOrder(), (it) => it.id < past.id));
        if (!earlier) throw error;
        throw new UserError(
          `${error.message} To leave this one and undo the one before, pass its id: ${render(earlier)}`,
        );
      });
      return changeReply({ content: `Undid ${past.id}: ${describeChange(past)}`, ...undoInfo });
    }
    const query = ['undo_change', under];
    const before = decodeCursor(query, cursor, z.string());
    const older: PastChange[] = [];
    for await (const past of changes()) if (before === undefined || past.id < before) older.push(past);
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
