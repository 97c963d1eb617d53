import { type CallContext, counted, decodeCursor, encodeCursor, Pace, paginate } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { WalkDependencies } from '../../dependencies.ts';
import { formatSize } from '../../domain/sizes.ts';
import { type Entry, Folder } from '../../domain/walk/folder.ts';
import { createMatcher } from '../../domain/walk/globs.ts';
import { quoteIfMultiline } from '../../domain/walk/listing.ts';
import { serveWalks } from '../../domain/walk/serve-walks.ts';
import { explainWorktrees } from '../../domain/walk/skipped.ts';
import { inSlices, SEARCH_TIME_MS, walk } from '../../domain/walk/walk.ts';
import type { SEARCH_FILES } from '../../tools/search-files.ts';
import { reply, searchNotice, withNotice } from '../../tools/shared.ts';
import { SameContent } from './same-content.ts';

async function findDuplicates(
  {
    path,
    pattern = '*',
    ignoreCase,
    excludePatterns,
    respectGitignore,
    cursor,
  }: z.output<typeof SEARCH_FILES.inputSchema>,
  { sandbox }: WalkDependencies,
  ctx: CallContext,
) {
  const root = sandbox.resolve(path);
  const query = ['duplicates', root, pattern];
  // A page that ends among the groups of one size is followed by the group that it ended in, less what it has shown.
  const [fromSize = Infinity, fromGroup = '', shown = 0] =
    decodeCursor(query, cursor, z.tuple([z.int(), z.string(), z.int()])) ?? [];
  const folder = Folder.open(sandbox, root, {
    exclude: createMatcher(excludePatterns, root),
    respectGitignore,
  });
  const [matches, pace, same] = [
    createMatcher([pattern], root, ignoreCase),
    new Pace(ctx),
    new SameContent(),
  ];
  const paths: string[] = [];
  for await (const { kept } of inSlices(
    walk(folder),
    (entry: Entry) => entry.kind === 'file' && matches(entry),
    pace,
  ))
    for (const entry of kept) paths.push(entry.path);

  const rows: { text: string; heading: string; key: [number, string, number] }[] = [];
  let [used, rest] = [0, undefined as number | undefined];
  for (const [index, [size, candidates]] of same
    .bySize(paths)
    .filter(([size]) => size <= fromSize)
    .entries()) {
    if (used > ctx.budget.limit || (index > 0 && pace.elapsedMs > SEARCH_TIME_MS)) {
      rest = size;
      break;
    }
    for (const group of same.byContent(candidates, size).sort(([a = ''], [b = '']) => (a < b ? -1 : 1))) {
      const first = (group[0] as string).slice(root.length);
      const skipped = size < fromSize || first > fromGroup ? 0 : first === fromGroup ? shown : Infinity;
      const heading = `${group.length} copies of ${formatSize(size)}${skipped > 0 ? ', continued' : ''}:`;
      for (const [at, copy] of group.entries()) {
        if (at >= skipped) used += copy.length;
        if (at >= skipped)
          rows.push({
            text: quoteIfMultiline(copy),
            heading: at === skipped ? heading : '',
            key: [size, first, at],
          });
      }
    }
    if (pace.isDue) await pace.rest(paths.length + index);
  }

  const { empty, linked, inCloud, unreadable } = same.left;
  const left = [
    empty && counted(empty, 'empty file'),
    linked && counted(linked, 'hard link'),
    inCloud && counted(inCloud, 'cloud file'),
  ].filter(Boolean);
  const hints = [
    ...(left.length > 0 ? [`Not compared: ${left.join(', ')}.`] : []),
    ...explainWorktrees(folder.skipped),
  ];
  return paginate(rows, {
    budget: ctx.budget,
    tool: 'search_files',
    continueAfter: (_, next) => ({ cursor: encodeCursor(query, next.key) }),
    continueAtEnd: rest === undefined ? undefined : { cursor: encodeCursor(query, [rest, '', 0]) },
    describe: ({ length }) => `${length} files so far, the largest first`,
    render({ items, nextCursor, notice }) {
      const lines = items.map(({ heading, text }) => (heading ? `\n${heading}\n${text}` : text));
      const content =
        withNotice(lines, notice).trimStart() ||
        (cursor ? 'No more duplicates' : `No duplicates among ${counted(paths.length, 'file')}`);
      return reply({
        content,
        nextCursor,
        notice: searchNotice(folder.unreadable.length + unreadable, hints),
      });
    },
  });
}

serveWalks({ findDuplicates }, {});
