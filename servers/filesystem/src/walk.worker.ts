// The thread that lists and searches directories: see domain/walk/walkers.ts.
import { type CallContext, createBudget, Sandbox, UserError } from '@plumbline-mcp/kit';
import { worker, workerEmit } from 'workerpool';
import type { WalkDependencies } from './dependencies.ts';
import { createRule } from './domain/access.ts';
import { withAdvice } from './domain/errors.ts';
import { PARALLELISM, type Searchers } from './domain/grep/grep.ts';
import { planReplacements } from './domain/replace/plan.ts';
import { completions, filesAfter, overview } from './domain/walk/queries.ts';
import type { WalkJob, WalkReply } from './domain/walk/walkers.ts';
import { requireWatchable } from './domain/watch.ts';
import { WorkerPool } from './domain/worker-pool.ts';
import { directoryTree } from './tools/directory-tree.ts';
import { grepFiles } from './tools/grep-files.ts';
import { listDirectory } from './tools/list-directory.ts';
import { listDirectoryWithSizes } from './tools/list-directory-with-sizes.ts';
import { searchFiles } from './tools/search-files.ts';

type Task = (input: never, dependencies: WalkDependencies, ctx: CallContext) => unknown;

const tools = [directoryTree, grepFiles, listDirectory, listDirectoryWithSizes, searchFiles];
const tasks: Record<string, Task> = {
  ...Object.fromEntries(tools.map(({ name, onWorker }) => [name, onWorker])),
  completions,
  filesAfter,
  overview,
  planReplacements,
  requireWatchable,
};

const searchers: Searchers = new WorkerPool(new URL('./grep.worker.cjs', import.meta.url), PARALLELISM + 1);

async function run({
  task,
  input,
  policy,
  directories,
  notes,
  maxResultChars,
  host,
}: WalkJob): Promise<WalkReply> {
  const sandbox = new Sandbox(directories, notes, createRule(policy));
  // The signal never aborts, because cancelling a call ends this thread.
  const { signal } = new AbortController();
  const ctx = {
    signal,
    host,
    budget: createBudget(maxResultChars, host),
    progress: workerEmit,
  } as CallContext;
  try {
    return { result: await (tasks[task] as Task)(input as never, { sandbox, searchers }, ctx) };
  } catch (cause) {
    const error = withAdvice(cause);
    if (error instanceof UserError) return { refusal: error.message, notFound: error.notFound };
    throw error;
  }
}

worker({ run });
