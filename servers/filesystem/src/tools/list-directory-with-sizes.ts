import { decodeCursor, encodeCursor, Pace, paginate, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { formatSize } from '../domain/sizes.ts';
import { Folder } from '../domain/walk/folder.ts';
import { orderBy, quoteIfMultiline, type SizedEntry, tagOf, withSizes } from '../domain/walk/listing.ts';
import { walkingTool } from './define.ts';
import { cursor, pagedOutput, path, reply, respectGitignore, withNotice } from './shared.ts';

export const listDirectoryWithSizes = walkingTool(
  'list_directory_with_sizes',
  {
    title: 'List a directory with sizes',
    description:
      'Lists one directory with the size of each file, and totals. sortBy date shows the newest first, with dates.',
    inputSchema: z.object({
      path,
      sortBy: z.enum(['name', 'size', 'date']).default('name'),
      dates: z.boolean().optional().describe('Show when each was modified.'),
      respectGitignore,
      cursor,
    }),
    outputSchema: pagedOutput,
    paths: ({ path }) => [path],
    annotations: READS,
  },
  async ({ path, sortBy, dates = sortBy === 'date', respectGitignore, cursor }, { sandbox }, ctx) => {
    const directory = sandbox.resolve(path);
    const query = ['list_directory_with_sizes', directory, sortBy];
    const after = decodeCursor(
      query,
      cursor,
      z.object({ name: z.string(), size: z.number(), modified: z.number().default(0) }),
    );
    const { entries } = Folder.open(sandbox, directory, { respectGitignore });
    const order = orderBy(sortBy);
    const all = (await withSizes(sandbox, entries, new Pace(ctx))).sort(order);

    const totals = totalsOf(all);
    const rest = all.filter((entry) => !after || order(entry, after) > 0);
    return paginate(rest, {
      budget: ctx.budget,
      tool: 'list_directory_with_sizes',
      continueAfter: ({ name, size, modified }) => ({
        cursor: encodeCursor(query, { name, size, modified }),
      }),
      describe: ({ length }) => `${length} of ${all.length} entries`,
      render: ({ items, nextCursor, notice }) =>
        reply({
          content: withNotice([...items.map((entry) => render(entry, dates)), totals], notice),
          nextCursor,
        }),
    });
  },
);

function render(entry: SizedEntry, withDate: boolean): string {
  const size = entry.kind === 'directory' ? '' : formatSize(entry.size).padStart(10);
  const line = `${tagOf(entry)} ${quoteIfMultiline(entry.name).padEnd(30)} ${size}`;
  return withDate && entry.modified
    ? `${line} ${new Date(entry.modified).toISOString().slice(0, 16)}Z`
    : line;
}

function totalsOf(entries: SizedEntry[]): string {
  const files = entries.filter(({ kind }) => kind !== 'directory');
  const size = formatSize(files.reduce((sum, file) => sum + file.size, 0));
  return `\nTotal: ${files.length} files, ${entries.length - files.length} directories\nCombined size: ${size}`;
}
