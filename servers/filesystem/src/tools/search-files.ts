import { decodeCursor, defineTool, encodeCursor, Pace, paginate, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { WalkDependencies } from '../dependencies.ts';
import { Folder } from '../domain/walk/folder.ts';
import { createMatcher } from '../domain/walk/globs.ts';
import { quoteIfMultiline } from '../domain/walk/listing.ts';
import { GlobSearch } from '../domain/walk/near-misses.ts';
import { searchNames } from '../domain/walk/search.ts';
import { explainSkipped } from '../domain/walk/skipped.ts';
import {
  cursor,
  excludePatterns,
  glob,
  pagedOutput,
  path,
  reply,
  respectGitignore,
  searchNotice,
  withNotice,
} from './shared.ts';

export const searchFiles = defineTool(
  'search_files',
  {
    title: 'Find files by name',
    description:
      'Finds files and directories by glob. A pattern without / (*.py, *readme*) matches names at any depth; ' +
      'one with / (src/**/*.ts) matches paths below path. Excludes work alike. To search contents, use grep_files.',
    inputSchema: z.object({
      path,
      pattern: glob.min(1),
      ignoreCase: z.boolean().default(false),
      excludePatterns,
      respectGitignore,
      cursor,
    }),
    outputSchema: pagedOutput,
    annotations: READS,
  },
  async (
    { path, pattern, ignoreCase, excludePatterns, respectGitignore, cursor },
    { sandbox }: WalkDependencies,
    ctx,
  ) => {
    const root = sandbox.resolve(path);
    const query = ['search_files', root, pattern];
    const after = decodeCursor(query, cursor, z.string());
    const folder = Folder.open(sandbox, root, {
      exclude: createMatcher(excludePatterns, root),
      respectGitignore,
    });
    const search = new GlobSearch(pattern, root, ignoreCase);
    const { entries, resumeAfter } = await searchNames(
      folder,
      search.matches,
      after,
      ctx.budget,
      new Pace(ctx),
    );
    const isEmpty = entries.length === 0 && after === undefined;
    const hints = [
      ...search.hints('pass ignoreCase: true'),
      ...(isEmpty ? explainSkipped(folder.skipped) : []),
    ];

    return paginate(entries, {
      budget: ctx.budget,
      tool: 'search_files',
      continueAfter: ({ relative }) => ({ cursor: encodeCursor(query, relative) }),
      continueAtEnd: resumeAfter === undefined ? undefined : { cursor: encodeCursor(query, resumeAfter) },
      describe: ({ length }) => `${length} matches so far`,
      render({ items, nextCursor, notice }) {
        const content =
          withNotice(
            items.map(({ path }) => quoteIfMultiline(path)),
            notice,
          ) || 'No matches found';
        return reply({ content, nextCursor, notice: searchNotice(folder.unreadable.length, hints) });
      },
    });
  },
);
