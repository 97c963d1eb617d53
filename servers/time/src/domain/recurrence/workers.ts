// A short rule can take minutes to expand, and a library call cannot be interrupted. So rules run in worker
// threads: one that is out of time is terminated, and the main thread answers other calls meanwhile.
import { WorkerPool } from '@plumbline-mcp/kit';
import { queryError } from '../errors.ts';
import { type Job, type JobResult, MAX_PERIODS } from './job.ts';

const THREADS = 4;
const TIME_LIMIT_MS = 3000;

/** Runs jobs on a few threads, each started when first needed and then reused. */
export class RuleWorkers {
  readonly #pool: WorkerPool<Job, JobResult & { milliseconds: number }>;

  constructor(script: URL) {
    this.#pool = new WorkerPool(script, { maxWorkers: THREADS });
  }

  /** The wall times that a job asks for. All jobs of one call share a `usage`, and so one time limit. */
  async run(job: Job, usage: { milliseconds: number }, signal: AbortSignal): Promise<number[]> {
    const timeoutMs = Math.max(1, TIME_LIMIT_MS - usage.milliseconds);
    const result = await this.#pool.run(job, { signal, timeoutMs }).catch((error) => {
      if (!(error instanceof Error && error.name === 'TimeoutError')) throw error;
      throw queryError(
        `The rule takes more than ${TIME_LIMIT_MS / 1000} seconds to work out. Check that its parts can all hold at once, or use a later start, UNTIL instead of COUNT, or a smaller count.`,
      );
    });
    usage.milliseconds += result.milliseconds;
    if ('times' in result) return result.times;
    throw queryError(
      result.error.startsWith('Maximum')
        ? `The rule gives no occurrence within ${MAX_PERIODS} of its periods. Check that its parts can all hold at once, or use a later start.`
        : `Invalid rule: ${result.error}. Correct that part.`,
    );
  }
}
