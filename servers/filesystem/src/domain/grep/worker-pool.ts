import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import type { Worker } from 'node:worker_threads';
import type { Job, JobResult } from './job.ts';

const IDLE_MS = 30_000;

/** Threads for searching. They start on demand, end when idle, and are the only way to stop a runaway regex. */
export class WorkerPool {
  /** How many jobs one search should keep going. */
  readonly parallelism = Math.min(availableParallelism(), 4);
  /** Enough for a few searches at once, so that one that runs away does not hold up the next. */
  #unstarted = this.parallelism * 4;
  readonly #script: URL;
  readonly #idle = new Map<Worker, NodeJS.Timeout>();
  readonly #waiting: (() => void)[] = [];

  constructor(script: URL) {
    this.#script = script;
  }

  async run(job: Job, signal: AbortSignal): Promise<JobResult> {
    const worker = await this.#take(signal);
    try {
      worker.postMessage(job);
      const [result] = await once(worker, 'message', { signal });
      this.#idle.set(worker, setTimeout(() => this.#end(worker), IDLE_MS).unref());
      this.#wakeWaiting();
      return result;
    } catch (error) {
      this.#end(worker);
      throw signal.aborted ? signal.reason : error;
    }
  }

  async #take(signal: AbortSignal): Promise<Worker> {
    const { Worker } = await import('node:worker_threads');
    for (;;) {
      signal.throwIfAborted();
      for (const [worker, timer] of this.#idle) {
        clearTimeout(timer);
        this.#idle.delete(worker);
        return worker;
      }
      if (this.#unstarted > 0) break;
      await new Promise<void>((wake) => this.#waiting.push(wake));
    }
    this.#unstarted--;
    const worker = new Worker(this.#script);
    worker.unref();
    return worker;
  }

  #end(worker: Worker): void {
    this.#idle.delete(worker);
    void worker.terminate();
    this.#unstarted++;
    this.#wakeWaiting();
  }

  #wakeWaiting(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }
}
