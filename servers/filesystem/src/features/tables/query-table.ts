import {
  decodeCursor,
  encodeCursor,
  excerpt,
  paginate,
  READS,
  UserError,
  type WorkerPool,
} from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { readWhole } from '../../domain/open-file.ts';
import { MEBIBYTE } from '../../domain/sizes.ts';
import { withFileOrMember } from '../../domain/text/converter.ts';
import { readingTool } from '../../tools/define.ts';
import { cursor, encoding, pagedOutput, path, reply, withNotice } from '../../tools/shared.ts';
import type { Answer, Job } from './query.worker.ts';

const MAX_BYTES = 256 * MEBIBYTE;

/** For the query alone. Reading a large table first has the rest of the call's time. */
const QUERY_MS = 20_000;
const CALL_MS = 180_000;

export const queryTable = readingTool(
  'query_table',
  {
    title: 'Query a table',
    description:
      'Runs one SQLite SELECT over a CSV, .xlsx or .ods, as the table t. Without sql, shows its columns and first rows.',
    inputSchema: z.object({
      path,
      sql: z.string().optional(),
      sheet: z.string().optional(),
      headerRow: z.int().min(0).optional().describe('If misjudged. 0: none.'),
      encoding,
      cursor,
    }),
    outputSchema: pagedOutput,
    paths: ({ path }) => [path],
    annotations: READS,
    deadlineMs: CALL_MS,
  },
  async (
    { path, sql, cursor, ...options },
    { sandbox, converter, queries }: Dependencies & { queries: WorkerPool<Job, Answer> },
    ctx,
  ) => {
    const file = sandbox.resolve(path);
    const { bytes, stats } = await withFileOrMember(
      file,
      { converter, signal: ctx.signal },
      async (open) => ({
        bytes: await readWhole(open, MAX_BYTES, 'Split it.'),
        stats: open.stats,
      }),
    );
    const key = ['query_table', file, sql, options.sheet];
    const [offset = 0, version = stats.mtimeMs] =
      decodeCursor(key, cursor, z.tuple([z.int().min(0), z.number()])) ?? [];
    if (version !== stats.mtimeMs)
      throw new UserError(`${file} has changed since that cursor was made. Query it again without one.`);

    const stop = new AbortController();
    const tooSlow = new UserError(
      `The query was stopped after ${QUERY_MS / 1000} s. Simplify it, and avoid joining t to itself.`,
    );
    let timer: NodeJS.Timeout | undefined;
    const on = (rowsRead: number | 'querying'): void => {
      if (rowsRead === 'querying') timer = setTimeout(() => stop.abort(tooSlow), QUERY_MS);
      else void ctx.progress(rowsRead);
    };
    const job = {
      source: { path: file, bytes, ...options },
      sql: sql?.trim() || undefined,
      offset,
      maxChars: ctx.budget.limit,
    };
    const { header, rows, hasMore, notes } = await queries
      .run(job, { signal: AbortSignal.any([ctx.signal, stop.signal]), on })
      .finally(() => clearTimeout(timer));

    const after = (count: number) => ({ cursor: encodeCursor(key, [offset + count, version]) });
    return paginate(rows.entries(), {
      budget: ctx.budget,
      tool: 'query_table',
      continueAfter: ([index]) => after(index + 1),
      continueAtEnd: hasMore ? after(rows.length) : undefined,
      describe: ({ length }) => `rows ${offset + 1}-${offset + length}`,
      render: ({ items, nextCursor, notice }) =>
        reply({
          content: withNotice(
            [header, ...(rows.length > 0 ? items.map(([, row]) => row) : ['[No rows.]'])],
            notice,
          ),
          nextCursor,
          notice: excerpt(notes.join('\n'), Math.floor(ctx.budget.limit / 3)),
        }),
    });
  },
);
