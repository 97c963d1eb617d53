import { fileURLToPath } from 'node:url';
import type { Pool, WorkerPoolOptions } from 'workerpool';
import { UserError } from './errors.ts';

const IDLE_MS = 60_000;

/** An error loses its class between threads, so a `UserError` travels as a value. */
export type WorkerReply<Result> = { result: Result } | { refusal: string; notFound: boolean };

interface JobOptions<Event> {
  /** Cancelling ends the thread, which also stops a runaway regex. */
  signal: AbortSignal;
  /** Gets what the job passes to `emit`. */
  on?(event: Event): void;
  /** Counted from when a thread takes the job. It then fails with a `TimeoutError`. */
  timeoutMs?: number;
  /** Handed over, not copied. */
  transfer?: ArrayBuffer[];
}

/**
 * Threads that start on demand and end when idle. `script` is the bundle of a `*.worker.ts` that calls `serveJobs`.
 * @example
 * const pool = new WorkerPool<string, number>(new URL('./count.worker.cjs', import.meta.url), { maxWorkers: 2 });
 * const count = await pool.run(text, { signal: ctx.signal });
 */
export class WorkerPool<Job, Result> {
  readonly #script: URL;
  readonly #options: WorkerPoolOptions;
  #pool: Pool | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(script: URL, options: WorkerPoolOptions) {
    this.#script = script;
    this.#options = { workerTerminateTimeout: 1, ...options };
  }

  /** How many jobs are running or waiting. */
  get jobs(): number {
    const { activeTasks = 0, pendingTasks = 0 } = this.#pool?.stats() ?? {};
    return activeTasks + pendingTasks;
  }

  /** With `minWorkers`, this starts threads ahead of a job. */
  async open(): Promise<Pool> {
    const { pool } = await import('./workerpool.lazy.ts');
    this.#pool ??= pool(fileURLToPath(this.#script), this.#options);
    this.#idleTimer ??= setTimeout(() => {
      if (this.jobs > 0) return;
      void this.#pool?.terminate();
      this.#pool = undefined;
    }, IDLE_MS).unref();
    this.#idleTimer.refresh();
    return this.#pool;
  }

  async run<Event>(
    job: Job,
    { signal, on = () => {}, timeoutMs, transfer = [] }: JobOptions<Event>,
  ): Promise<Result> {
    const pool = await this.open();
    signal.throwIfAborted();
    const task = pool.exec('run', [job], { on, transfer });
    if (timeoutMs !== undefined) task.timeout(timeoutMs);
    // A listener must not return the rejected task, which Node would report as uncaught.
    const cancel = () => void task.cancel();
    signal.addEventListener('abort', cancel);
    try {
      const reply: WorkerReply<Result> = await task;
      if ('refusal' in reply) throw new UserError(reply.refusal, reply);
      return reply.result;
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      signal.removeEventListener('abort', cancel);
      this.#idleTimer?.refresh();
    }
  }
}
