import { relative } from 'node:path';
import { counted, DESTROYS, paginate, withSlashes } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { rewriteFiles } from '../../domain/change/write.ts';
import { asBuffer } from '../../domain/open-file.ts';
import { quoteIfMultiline } from '../../domain/walk/listing.ts';
import { changingTool } from '../../tools/define.ts';
import {
  changeOutput,
  changeReply,
  dryRun,
  glob,
  irreversible,
  path,
  TREE_DEADLINE_MS,
} from '../../tools/shared.ts';
import type { Replaced, ReplacePlan, ReplaceRequest } from './plan.ts';

const flag = z.boolean().default(false);

export const replaceInFiles = changingTool(
  'replace_in_files',
  {
    title: 'Replace in files',
    description:
      'Replaces every match in the text files that grep_files would search, as in a rename. All or none.',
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
    paths: ({ path }) => [path],
    annotations: DESTROYS,
    deadlineMs: TREE_DEADLINE_MS,
  },
  async ({ path, glob, dryRun, irreversible: _, ...substitution }, change, ctx) => {
    const { sandbox, walkers } = change;
    const root = change.resolveFile(path);
    const request: ReplaceRequest = { root, glob, ...substitution };
    const { rewrites, notices } = await walkers.run<ReplacePlan>(
      'replace',
      'planReplacements',
      request,
      sandbox,
      ctx,
    );
    const contents = rewrites.map((it) => ({
      ...it,
      before: asBuffer(it.before),
      after: asBuffer(it.after),
    }));
    const { changeId, notice } = dryRun || rewrites.length === 0 ? {} : await rewriteFiles(change, contents);
    if (notice) notices.push(notice);
    const total = rewrites.reduce((sum, { count }) => sum + count, 0);
    const amount = `${counted(total, 'match', 'matches')} in ${counted(rewrites.length, 'file')}`;
    const done = dryRun ? `This was a dry run. It would replace ${amount}:` : `Replaced ${amount}:`;
    const summary = total === 0 ? 'Nothing to replace, so no file was changed.' : done;
    const rowOf = ({ path, count, example }: Replaced): string =>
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
