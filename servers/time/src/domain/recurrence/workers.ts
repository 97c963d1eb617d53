// A short rule can take minutes to expand, and a library call cannot be interrupted. So rules run in worker
// threads: one that is out of time is terminated, and the main thread answers other calls meanwhile.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Queues } from '@plumbline-mcp/kit';
import { queryError } from '../errors.ts';
import { type Job, type JobResult, MAX_PERIODS } from './job.ts';

const THREADS = 4;
const TIME_LIMIT_MS = 3000;

/** Runs jobs on a few threads, each started when first needed and then reused. */
export class RuleWorkers {
  readonly #script: URL;
  readonly #queues = new Queues();
  readonly #threads = Array.from({ length: THREADS }, (_, index) => ({
    id: String(index),
    jobs: 0,
    worker: undefined as Worker | undefined,
  }));

  constructor(script: URL) {
    this.#script = script;
  }

  /** The wall times that a job asks for. All jobs of one call share a `usage`, and so one time limit. */
  async run(job: Job, usage: { milliseconds: number }, signal: AbortSignal): Promise<number[]> {
    const thread = this.#threads.reduce((least, other) => (other.jobs < least.jobs ? other : least));
    thread.jobs++;
    const running = this.#queues.run(thread.id, async (): Promise<JobResult> => {
      signal.throwIfAborted();
      thread.worker ??= new Worker(this.#script);
      const { worker } = thread;
      const started = Date.now();
      const timeout = AbortSignal.timeout(Math.max(0, TIME_LIMIT_MS - usage.milliseconds));
      try {
        worker.postMessage(job);
        const [result] = await once(worker, 'message', { signal: AbortSignal.any([signal, timeout]) });
        return result;
      } catch (error) {
        thread.worker = undefined;
        await worker.terminate();
        if (!timeout.aborted) throw error;
        throw queryError(
          `The rule takes more than ${TIME_LIMIT_MS / 1000} seconds to work out. Check that its parts can all hold at once, or use a later start, UNTIL instead of COUNT, or a smaller count.`,
        );
      } finally {
        usage.milliseconds += Date.now() - started;
        worker.unref();
      }
    });
    const result = await running.finally(() => thread.jobs--);
    if ('times' in result) return result.times;
    throw queryError(
      result.error.startsWith('Maximum')
        ? `The rule gives no occurrence within ${MAX_PERIODS} of its periods. Check that its parts can all hold at once, or use a later start.`
        : `Invalid rule: ${result.error}. Correct that part.`,
    );
  }
}
