import { decodeCursor, defineTool, encodeCursor, Pace, paginate, READS } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import { candidatesIn } from '../domain/grep/candidates.ts';
import { grep } from '../domain/grep/grep.ts';
import { requireEncoding } from '../domain/text/encodings.ts';
import { cursor, encoding, glob, pagedOutput, path, reply, unreadableNotice, withNotice } from './shared.ts';

export const grepFiles = defineTool(
  'grep_files',
  {
    title: 'Search in files',
    description:
      'Finds text in a file or below a directory, as path:line:text. The pattern is literal unless regex is set. ' +
      'Skips binary files, links and what git ignores. Long lines are shown around the match.',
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
      respectGitignore: z.boolean().default(true),
      encoding,
      cursor,
    }),
    outputSchema: pagedOutput,
    annotations: READS,
  },
  async ({ path, glob, respectGitignore, cursor, ...query }, { sandbox, searchers }: Dependencies, ctx) => {
    const root = sandbox.resolve(path);
    if (query.encoding) await requireEncoding(query.encoding);
    const key = ['grep_files', root, query.pattern, query.mode];
    const from = decodeCursor(key, cursor, z.object({ relative: z.string(), line: z.int().min(0) }));
    const { unreadable, ...candidates } = candidatesIn(sandbox, root, { glob, respectGitignore }, from);
    const page = await grep(searchers, { query, from, ...candidates, budget: ctx.budget }, new Pace(ctx));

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
          ) || 'No matches found';
        return reply({ content, nextCursor, notice: unreadableNotice(page.unreadable + unreadable.length) });
      },
    });
  },
);
