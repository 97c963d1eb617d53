import {
  asPage,
  type CallContext,
  decodeCursor,
  encodeCursor,
  excerpt,
  Pace,
  paginate,
  READS,
} from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies, WalkDependencies } from '../../dependencies.ts';
import { holderOf } from '../../domain/open-file.ts';
import { requireEncoding } from '../../domain/text/encodings.ts';
import { readingTool } from '../../tools/define.ts';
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
} from '../../tools/shared.ts';
import { candidatesIn } from './candidates.ts';
import { grep, type Searchers } from './grep.ts';
import { patternHints, skippedHints } from './hints.ts';
import type { Documents, Query } from './job.ts';

/** A search that finds nothing this quickly is tried again in any letter case, for a hint. */
const RETRY_WITHIN_MS = 250;

const inputSchema = z.object({
  path: path.default('.').describe('Default: the first allowed directory.'),
  pattern: z.string().min(1).max(4096),
  regex: z.boolean().default(false).describe('JavaScript syntax.'),
  ignoreCase: z.boolean().default(false),
  glob: glob.optional().describe('Only such files: *.ts, src/**, !*.md.'),
  context: z.int().min(0).max(100).default(0).describe('Lines around each match.'),
  mode: z
    .enum(['lines', 'files', 'count'])
    .default('lines')
    .describe('Or only file names, or lines per file.'),
  compact: z.boolean().default(true).describe('Each path once, and relative (default). Or path:line:text.'),
  limit: z.int().min(1).optional().describe('Most lines to return.'),
  respectGitignore: z.boolean().default(true),
  encoding,
  cursor,
});

type Request = z.output<typeof inputSchema> & Pick<Query, 'documents'>;

export const grepFiles = readingTool(
  'grep_files',
  {
    title: 'Search in files',
    description:
      'Finds text in a file or below a directory, also in documents and zips. The pattern is literal unless regex is set. ' +
      'Skips binary files, secrets, links and what git ignores.',
    inputSchema,
    outputSchema: pagedOutput,
    paths: ({ path }) => [path],
    annotations: READS,
  },
  async (args, { walkers, sandbox, documentSearch }: Dependencies & { documentSearch?: Documents }, ctx) => {
    const request: Request = { ...args, documents: documentSearch };
    return asPage(
      await walkers.run<Awaited<ReturnType<typeof grepPage>>>('search', 'grepPage', request, sandbox, ctx),
    );
  },
);

/** Runs on a worker thread. */
export async function grepPage(
  { path, glob, respectGitignore, cursor, ...query }: Request,
  { sandbox, searchers }: WalkDependencies & { searchers: Searchers },
  ctx: CallContext,
) {
  const named = sandbox.resolve(path);
  const { holder: root = named, member: within } = (query.documents && holderOf(named)) ?? {};
  if (query.encoding) await requireEncoding(query.encoding);
  const key = ['grep_files', named, query.pattern, query.mode];
  const from = decodeCursor(
    key,
    cursor,
    z.object({ relative: z.string(), member: z.string().optional(), line: z.int().min(0) }),
  );
  const pace = new Pace(ctx);
  const search = async (changes: Partial<Query>) => {
    const candidates = candidatesIn(sandbox, root, { glob, respectGitignore }, from);
    const request = { query: { ...query, within, ...changes }, from, ...candidates, budget: ctx.budget };
    return { ...candidates, page: await grep(searchers, request, pace) };
  };
  const { page, unreadable, explain, leftOut } = await search({});

  const isEmpty = page.rows.length === 0 && !from;
  const hints = [...skippedHints(page, isEmpty), ...leftOut(page.keys)];
  if (isEmpty) hints.push(...explain(), ...patternHints(query));
  if (isEmpty && !query.ignoreCase && pace.elapsedMs < RETRY_WITHIN_MS) {
    const [example] = (await search({ ignoreCase: true, mode: 'lines', context: 0, compact: false })).page
      .rows;
    if (example) hints.push(`With ignoreCase: true there are matches, such as ${excerpt(example.text, 200)}`);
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
}
