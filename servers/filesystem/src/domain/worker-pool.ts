import { fileURLToPath } from 'node:url';
import type { Pool } from 'workerpool';

const IDLE_MS = 30_000;

/** Threads that start on demand and end when idle. Cancelling a job ends its thread, which also stops a runaway regex. */
export class WorkerPool<Job, JobResult> {
  readonly #maxWorkers: number;
  readonly #script: URL;
  #pool: Pool | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(script: URL, maxWorkers: number) {
    this.#maxWorkers = maxWorkers;
    this.#script = script;
  }

  /** `on` gets what the job emits. */
  async run<Event>(job: Job, signal: AbortSignal, on?: (event: Event) => void): Promise<JobResult> {
    const { pool } = await import('./workerpool.lazy.ts');
    signal.throwIfAborted();
    this.#pool ??= pool(fileURLToPath(this.#script), {
      maxWorkers: this.#maxWorkers,
      workerTerminateTimeout: 1,
    });
    this.#idleTimer ??= setTimeout(
      () => this.#pool?.stats().activeTasks || this.#pool?.terminate(),
      IDLE_MS,
    ).unref();
    const task = this.#pool.exec('run', [job], on && { on });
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
