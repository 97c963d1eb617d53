import { decodeCursor, encodeCursor, excerpt, Pace, paginate, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { candidatesIn } from '../domain/grep/candidates.ts';
import { grep } from '../domain/grep/grep.ts';
import { patternHints, skippedHints } from '../domain/grep/hints.ts';
import type { Query } from '../domain/grep/job.ts';
import { requireEncoding } from '../domain/text/encodings.ts';
import { walkingTool } from './define.ts';
import {
  cursor,
  encoding,
  glob,
  noMatches,
  pagedOutput,
  path,
  reply,
  searchNotice,
  withNotice,
} from './shared.ts';

/** A search that finds nothing this quickly is tried again in any letter case, for a hint. */
const RETRY_WITHIN_MS = 250;

export const grepFiles = walkingTool(
  'grep_files',
  {
    title: 'Search in files',
    description:
      'Finds text in a file or below a directory, also inside PDF and Office documents, as path:line:text. The pattern is literal unless regex is set. ' +
      'Skips binary files, secrets, links and what git ignores. Prefer compact, with a limit.',
    inputSchema: z.object({
      path,
      pattern: z.string().min(1).max(4096),
      regex: z.boolean().default(false).describe('JavaScript syntax.'),
      ignoreCase: z.boolean().default(false),
      glob: glob.optional().describe('Only such files: *.ts, src/**, !*.md.'),
      context: z.int().min(0).max(100).default(0).describe('Lines around each match.'),
      mode: z
        .enum(['lines', 'files', 'count'])
        .default('lines')
        .describe('Or only file names, or lines per file.'),
      compact: z.boolean().optional().describe('Each path once, and relative.'),
      limit: z.int().min(1).optional().describe('Most lines to return.'),
      respectGitignore: z.boolean().default(true),
      encoding,
      cursor,
    }),
    outputSchema: pagedOutput,
    paths: ({ path }) => [path],
    annotations: READS,
  },
  async ({ path, glob, respectGitignore, cursor, ...query }, { sandbox, searchers }, ctx) => {
    const root = sandbox.resolve(path);
    if (query.encoding) await requireEncoding(query.encoding);
    const key = ['grep_files', root, query.pattern, query.mode];
    const from = decodeCursor(key, cursor, z.object({ relative: z.string(), line: z.int().min(0) }));
    const pace = new Pace(ctx);
    const search = async (changes: Partial<Query>) => {
      const candidates = candidatesIn(sandbox, root, { glob, respectGitignore }, from);
      const request = { query: { ...query, ...changes }, from, ...candidates, budget: ctx.budget };
      return { ...candidates, page: await grep(searchers, request, pace) };
    };
    const { page, unreadable, explain, leftOut } = await search({});

    const isEmpty = page.rows.length === 0 && !from;
    const hints = [...skippedHints(page, isEmpty), ...leftOut(page.keys)];
    if (isEmpty) hints.push(...explain(), ...patternHints(query));
    if (isEmpty && !query.ignoreCase && pace.elapsedMs < RETRY_WITHIN_MS) {
      const [example] = (await search({ ignoreCase: true, mode: 'lines', context: 0 })).page.rows;
      if (example)
        hints.push(`With ignoreCase: true there are matches, such as ${excerpt(example.text, 200)}`);
    }

    return paginate(page.rows, {
      budget: ctx.budget,
      tool: 'grep_files',
      continueAfter: ({ bookmark }) => ({ cursor: encodeCursor(key, bookmark) }),
      continueAtEnd: page.next && { cursor: encodeCursor(key, page.next) },
      describe: ({ length }) => `${length} lines so far`,
      render({ items, nextCursor, notice }) {
        const content =
          withNotice(
            items.map(({ text }) => text),
            notice,
          ) || noMatches(cursor);
        return reply({
          content,
          nextCursor,
          notice: searchNotice(page.unreadable.length + unreadable.length, hints),
        });
      },
    });
  },
);
