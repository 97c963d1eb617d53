import { relative } from 'node:path';
import { counted, DESTROYS, defineTool, Pace, paginate, withSlashes } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { rewriteAll } from '../domain/change/rewrite.ts';
import { withLocks } from '../domain/change/workspace.ts';
import type { ReplacePlan, ReplaceRequest, Rewrite } from '../domain/replace/plan.ts';
import { quoteIfMultiline } from '../domain/walk/listing.ts';
import { changeOutput, changeReply, dryRun, glob, irreversible, path, TREE_DEADLINE_MS } from './shared.ts';

const flag = z.boolean().default(false);

export const replaceInFiles = defineTool(
  'replace_in_files',
  {
    title: 'Replace in files',
    description:
      'Replaces every match in the text files that grep_files would search, as in a rename. All or none, and one undo_change reverts it.',
    inputSchema: z.object({
      path,
      pattern: z.string().min(1).max(4096),
      replacement: z.string().max(65_536),
      regex: flag.describe('Within lines; $1 inserts a group. Otherwise both are literal.'),
      wholeWord: flag,
      ignoreCase: flag,
      glob: glob.optional(),
      dryRun,
      irreversible,
    }),
    outputSchema: changeOutput,
    annotations: DESTROYS,
    deadlineMs: TREE_DEADLINE_MS,
  },
  async ({ path, glob, dryRun, irreversible, ...substitution }, workspace: Dependencies, ctx) => {
    const { sandbox, walkers } = workspace;
    const root = sandbox.resolve(path, 'write');
    const request: ReplaceRequest = { root, glob, ...substitution };
    const pace = new Pace(ctx);
    const { rewrites, notices, changeId } = await withLocks(workspace, [root], pace, async () => {
      const { rewrites, notices } = await walkers.run<ReplacePlan>('planReplacements', request, sandbox, ctx);
      const isWritten = !dryRun && rewrites.length > 0;
      const { changeId, notice } = isWritten
        ? await rewriteAll(workspace, 'replace_in_files', rewrites, irreversible, pace)
        : {};
      return { rewrites, changeId, notices: notice ? [...notices, notice] : notices };
    });

    const total = rewrites.reduce((sum, { count }) => sum + count, 0);
    const amount = `${counted(total, 'match', 'matches')} in ${counted(rewrites.length, 'file')}`;
    const done = dryRun ? `This was a dry run. It would replace ${amount}:` : `Replaced ${amount}:`;
    const summary = total === 0 ? 'Nothing to replace, so no file was changed.' : done;
    const rowOf = ({ path, count, example }: Rewrite): string =>
      `${quoteIfMultiline(withSlashes(relative(root, path)) || path)}: ${count}${dryRun ? `, the first giving: ${example}` : ''}`;
    return paginate(rewrites.map(rowOf), {
      budget: ctx.budget,
      render({ items }) {
        const rest = rewrites.length - items.length;
        const rows = rest > 0 ? [...items, `and ${counted(rest, 'more file')}`] : items;
        return changeReply({
          content: [summary, ...rows].join('\n'),
          changeId,
          notice: notices.join('\n') || undefined,
        });
      },
    });
  },
);
