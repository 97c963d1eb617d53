import { availableParallelism } from 'node:os';
import { type Budget, type Pace, UserError, WorkerPool } from '@plumbline-mcp/kit';
import type { Entry } from '../../domain/walk/folder.ts';
import { inSlices, SEARCH_TIME_MS } from '../../domain/walk/walk.ts';
import { compilePattern, type Job, type JobResult, type Query } from './job.ts';
import { GrepPage, type GrepPosition } from './page.ts';

/** One more than the cores, since a thread may be waiting for the disk. */
const THREADS = Math.min(availableParallelism(), 4) + 1;

/** Results are taken in order, so with fewer jobs waiting, threads would idle behind a slow one. */
const MAX_RUNNING = THREADS * 3;

export type Searchers = WorkerPool<Job, JobResult>;

export const createSearchers = (): Searchers =>
  new WorkerPool(new URL('./grep.worker.cjs', import.meta.url), { maxWorkers: THREADS });

const DEADLINE_MS = 20_000;

/** Batches grow, so that a small search ends early and a large one sends few messages. */
const FIRST_BATCH = 32;
const LARGEST_BATCH = 1024;

/** Jobs that a full page no longer needs get this long to finish, which is cheaper than starting new threads. */
const GRACE_MS = 250;

export interface Search {
  query: Query;
  /** In walk order, starting with the bookmarked file if that is to be resumed. */
  entries: Iterator<Entry>;
  isWanted: (entry: Entry) => boolean;
  named?: string;
  from: GrepPosition | undefined;
  budget: Budget;
}

/** Walks on this thread, searches on the workers, and takes their results in order until the page is full. */
export async function grep(pool: Searchers, search: Search, pace: Pace): Promise<GrepPage> {
  const { query, from, budget } = search;
  compilePattern(query);
  const stop = new AbortController();
  const deadline = setTimeout(() => stop.abort(tooSlow(query)), DEADLINE_MS);
  pace.signal.addEventListener('abort', () => stop.abort(pace.signal.reason), { once: true });

  const startedAt = Date.now();
  const page = new GrepPage(query, budget, from);
  const running: { files: Entry[]; result: Promise<JobResult>; isDone: boolean }[] = [];
  const start = (files: Entry[]): void => {
    const resumed = files[0]?.relative === from?.relative ? from : undefined;
    const job = {
      query,
      paths: files.map(({ path }) => path),
      named: search.named,
      afterLine: resumed?.line ?? 0,
      afterMember: resumed?.member,
      maxChars: budget.limit,
      startedAt,
    };
    const started = { files, result: pool.run(job, stop), isDone: false };
    // A failure is met in order below, or abandoned once the page is full.
    void started.result.catch(() => {}).then(() => (started.isDone = true));
    running.push(started);
  };
  const collectDownTo = async (count: number): Promise<void> => {
    while (!page.next && (running.length > count || running[0]?.isDone)) {
      const oldest = running.shift() as (typeof running)[number];
      page.add(oldest.files, await oldest.result);
      await pace.rest(page.searched);
    }
  };

  try {
    for await (const { files, last } of batchesOf(search, pace)) {
      if (files.length > 0) start(files);
      const isOutOfTime = last !== undefined && pace.elapsedMs > SEARCH_TIME_MS;
      await collectDownTo(isOutOfTime ? 0 : MAX_RUNNING);
      if (isOutOfTime) page.next ??= { relative: last.relative, line: 0 };
      if (page.next) break;
    }
    await collectDownTo(0);
    return page;
  } finally {
    clearTimeout(deadline);
    if (running.length > 0) setTimeout(() => stop.abort(), GRACE_MS).unref();
  }
}

/** `last` is how far the walk has been dealt with, unless that is to its end. */
async function* batchesOf({ entries, isWanted }: Search, pace: Pace) {
  let size = FIRST_BATCH;
  let waiting: Entry[] = [];
  for await (const { kept, last, isEnd } of inSlices(entries, isWanted, pace)) {
    waiting = waiting.concat(kept);
    while (waiting.length > size) {
      const files = waiting.splice(0, size);
      yield { files, last: files.at(-1) };
      size = Math.min(size * 2, LARGEST_BATCH);
    }
    if (isEnd || pace.elapsedMs > SEARCH_TIME_MS)
      yield { files: waiting.splice(0), last: isEnd ? undefined : last };
  }
}

function tooSlow({ regex }: Query): UserError {
  const cause = regex
    ? 'Simplify the regular expression, which may backtrack without end as (a+)+ does, or'
    : 'Please';
  return new UserError(
    `grep_files was stopped at its ${DEADLINE_MS / 1000} s deadline. ${cause} narrow the search with path or glob.`,
  );
}
