import {
  decodeCursor,
  defineTool,
  encodeCursor,
  partialNotice,
  READS,
  takePage,
  without,
} from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { Pace } from '../domain/pace.ts';
import { formatSize } from '../domain/sizes.ts';
import { Folder } from '../domain/walk/folder.ts';
import { oneLine, orderBy, type SizedEntry, tagOf, withSizes } from '../domain/walk/listing.ts';
import { cursor, pageBudget, pagedOutput, path, reply, respectGitignore, withNotice } from './shared.ts';

export const listDirectoryWithSizes = defineTool(
  'list_directory_with_sizes',
  {
    title: 'List a directory with sizes',
    description: 'Lists one directory with the size of each file, and totals.',
    inputSchema: z.object({
      path,
      sortBy: z.enum(['name', 'size']).default('name'),
      respectGitignore,
      cursor,
    }),
    outputSchema: pagedOutput,
    annotations: READS,
  },
  async ({ path, sortBy, respectGitignore, cursor }, { sandbox }: Dependencies, ctx) => {
    const directory = sandbox.resolve(path);
    const query = ['list_directory_with_sizes', directory, sortBy];
    const after = decodeCursor(query, cursor, z.object({ name: z.string(), size: z.number() }));
    const { entries } = Folder.open(sandbox, directory, { respectGitignore });
    const order = orderBy(sortBy);
    const all = (await withSizes(sandbox, entries, new Pace(ctx))).sort(order);

    const totals = totalsOf(all);
    const { items, hasMore } = await takePage(
      all.filter((entry) => !after || order(entry, after) > 0),
      { budget: without(pageBudget(ctx.budget), totals), render: (entry) => `${render(entry)}\n` },
    );
    const last = items.at(-1);
    const nextCursor = hasMore ? encodeCursor(query, { name: last?.name, size: last?.size }) : undefined;
    const shown = `${items.length} of ${all.length} entries`;
    const partial = nextCursor && partialNotice(shown, 'list_directory_with_sizes', { cursor: nextCursor });
    return reply({ content: withNotice([...items.map(render), totals], partial), nextCursor });
  },
);

function render(entry: SizedEntry): string {
  const size = entry.kind === 'directory' ? '' : formatSize(entry.size).padStart(10);
  return `${tagOf(entry)} ${oneLine(entry.name).padEnd(30)} ${size}`;
}

function totalsOf(entries: SizedEntry[]): string {
  const files = entries.filter(({ kind }) => kind !== 'directory');
  const size = formatSize(files.reduce((sum, file) => sum + file.size, 0));
  return `\nTotal: ${files.length} files, ${entries.length - files.length} directories\nCombined size: ${size}`;
}
