import { decodeCursor, encodeCursor, Pace, paginate, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { Folder } from '../domain/walk/folder.ts';
import { createMatcher } from '../domain/walk/globs.ts';
import { quoteIfMultiline } from '../domain/walk/listing.ts';
import { GlobSearch } from '../domain/walk/near-misses.ts';
import { searchNames } from '../domain/walk/search.ts';
import { explainSkipped, explainWorktrees } from '../domain/walk/skipped.ts';
import { walkingTool } from './define.ts';
import {
  cursor,
  excludePatterns,
  glob,
  noMatches,
  pagedOutput,
  path,
  reply,
  respectGitignore,
  searchNotice,
  withNotice,
} from './shared.ts';

export const SEARCH_FILES = {
  title: 'Find files by name',
  description:
    'Finds files and directories by glob. A pattern without / (*.py, *readme*) matches names at any depth; ' +
    'one with / (src/**/*.ts) matches paths below path. Excludes work alike.',
  inputSchema: z.object({
    path,
    pattern: glob.min(1),
    ignoreCase: z.boolean().default(false),
    excludePatterns,
    respectGitignore,
    cursor,
  }),
  outputSchema: pagedOutput,
  paths: ({ path }: { path: string }) => [path],
  annotations: READS,
};

export const searchFiles = walkingTool(
  'search_files',
  SEARCH_FILES,
  async ({ path, pattern, ignoreCase, excludePatterns, respectGitignore, cursor }, { sandbox }, ctx) => {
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
      ...explainWorktrees(folder.skipped),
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
          ) || noMatches(cursor);
        return reply({ content, nextCursor, notice: searchNotice(folder.unreadable.length, hints) });
      },
    });
  },
);
