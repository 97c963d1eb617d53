// A short rule can take minutes to expand, and a library call cannot be interrupted. So rules run in worker
// threads: one that is out of time is terminated, and the main thread answers other calls meanwhile.
import { fileURLToPath } from 'node:url';
import type { Pool } from 'workerpool';
import { queryError } from '../errors.ts';
import { type Job, type JobResult, MAX_PERIODS } from './job.ts';

const THREADS = 4;
const TIME_LIMIT_MS = 3000;

/** Runs jobs on a few threads, each started when first needed and then reused. */
export class RuleWorkers {
  readonly #script: URL;
  #pool: Pool | undefined;

  constructor(script: URL) {
    this.#script = script;
  }

  /** The wall times that a job asks for. All jobs of one call share a `usage`, and so one time limit. */
  async run(job: Job, usage: { milliseconds: number }, signal: AbortSignal): Promise<number[]> {
    const { pool } = await import('./workerpool.lazy.ts');
    signal.throwIfAborted();
    this.#pool ??= pool(fileURLToPath(this.#script), { maxWorkers: THREADS, workerTerminateTimeout: 1 });
    // The time counts from when a thread takes the job.
    const task = this.#pool.exec('run', [job]).timeout(Math.max(1, TIME_LIMIT_MS - usage.milliseconds));
    const cancel = (): void => void task.cancel();
    signal.addEventListener('abort', cancel);
    let result: JobResult & typeof usage;
    try {
      result = await task;
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Error && error.name === 'TimeoutError')) throw error;
      throw queryError(
        `The rule takes more than ${TIME_LIMIT_MS / 1000} seconds to work out. Check that its parts can all hold at once, or use a later start, UNTIL instead of COUNT, or a smaller count.`,
      );
    } finally {
      signal.removeEventListener('abort', cancel);
    }
    usage.milliseconds += result.milliseconds;
    if ('times' in result) return result.times;
    throw queryError(
      result.error.startsWith('Maximum')
        ? `The rule gives no occurrence within ${MAX_PERIODS} of its periods. Check that its parts can all hold at once, or use a later start.`
        : `Invalid rule: ${result.error}. Correct that part.`,
    );
  }
}
