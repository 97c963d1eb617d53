import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import type { Pool } from 'workerpool';
import type { Job, JobResult } from './job.ts';

const IDLE_MS = 30_000;

/** Threads for searching. They start on demand, end when idle, and are the only way to stop a runaway regex. */
export class WorkerPool {
  /** How many jobs one search should keep going. */
  readonly parallelism = Math.min(availableParallelism(), 4);
  readonly #script: URL;
  #pool: Pool | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(script: URL) {
    this.#script = script;
  }

  async run(job: Job, signal: AbortSignal): Promise<JobResult> {
    const { pool } = await import('./workerpool.lazy.ts');
    signal.throwIfAborted();
    // Enough for a few searches at once, so that one that runs away does not hold up the next.
    this.#pool ??= pool(fileURLToPath(this.#script), {
      maxWorkers: this.parallelism * 4,
      workerTerminateTimeout: 1,
    });
    this.#idleTimer ??= setTimeout(
      () => this.#pool?.stats().activeTasks || this.#pool?.terminate(),
      IDLE_MS,
    ).unref();
    const task = this.#pool.exec('search', [job]);
    // A listener must not return the rejected task, which Node would report as uncaught.
    const cancel = () => void task.cancel();
    signal.addEventListener('abort', cancel);
    try {
      return await task;
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      signal.removeEventListener('abort', cancel);
      this.#idleTimer.refresh();
    }
  }
}
