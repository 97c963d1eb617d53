import { counted, DESTROYS, excerpt, paginate } from '@plumbline-mcp/kit';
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
import { type expandMoves, MAX_MOVES, mayBeGlob } from './expand-moves.ts';

export const moveFiles = changingTool(
  'move_files',
  {
    title: 'Move several',
    description:
      'Does move_file for many paths, making missing directories. A source may be a glob: Downloads/*.pdf. All or none.',
    inputSchema: z.object({
      moves: z
        .array(z.object({ source: path, destination }))
        .min(1)
        .max(MAX_MOVES),
      dryRun,
      irreversible,
    }),
    outputSchema: changeOutput,
    paths: ({ moves }) => moves.flatMap(({ source, destination }) => [source, destination]),
    annotations: DESTROYS,
    deadlineMs: TREE_DEADLINE_MS,
  },
  async ({ moves, dryRun }, change, ctx) => {
    const { walkers, sandbox } = change;
    const expanded = moves.some(({ source }) => mayBeGlob(source))
      ? await walkers.run<ReturnType<typeof expandMoves>>('replace', 'expandMoves', moves, sandbox, ctx)
      : { routes: moves, notices: [] };
    const {
      routes,
      changeId,
      notice: undoNotice,
    } = await moveOrCopy(change, 'move', expanded.routes, dryRun);
    const amount = counted(routes.length, 'file or directory', 'files or directories');
    const done = dryRun ? `This was a dry run. It would move ${amount}.` : `Successfully moved ${amount}.`;
    const notice =
      excerpt([undoNotice, ...expanded.notices].filter(Boolean).join('\n'), ctx.budget.limit / 4) ||
      undefined;
    // Only a glob hides from the caller what is moved.
    const rows =
      dryRun && expanded.notices.length > 0
        ? routes.map((route) => `${route.source} -> ${route.destination}`)
        : [];
    return paginate(rows, {
      budget: ctx.budget,
      render({ items }) {
        const more = items.length < rows.length ? [`… and ${rows.length - items.length} more`] : [];
        return changeReply({ content: [done, ...items, ...more].join('\n'), changeId, notice });
      },
    });
  },
);
