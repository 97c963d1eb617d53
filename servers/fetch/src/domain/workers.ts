import { fileURLToPath } from 'node:url';
import { errorCode, UserError } from '@plumbline-mcp/kit';
import type { Pool } from 'workerpool';
import { DEFAULT_LIMITS, type Limits, withinTime } from './limits.ts';
import type { Reply, Tasks } from './reading/reading.worker.ts';

const MAX_THREADS = 4;
const IDLE_MS = 60_000;
const MIN_HEAP_MB = 96;
const GROWTH_PER_HEAP = 1.4;
const WATCH_EVERY_MS = 10;

const ADVICE = 'If it is HTML, read it with raw: true.';
const outOfMemory = () =>
  new UserError(`The page needs more memory than a conversion may use (--max-bytes raises it). ${ADVICE}`);

interface JobOptions {
  signal: AbortSignal;
  /** Handed over, not copied. */
  transfer?: ArrayBuffer[];
  /** Whether the job may fill buffers, as a PDF's compressed streams do. They lie outside the heap limit. */
  mayInflate?: boolean;
}

/** Threads for whatever parses a stranger's bytes, so that it can be stopped and never holds up other calls. */
export class Workers {
  readonly #script: URL;
  readonly #seconds: number;
  readonly #heapMb: number;
  #pool: Pool | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(script: URL, { parseSeconds, maxBytes }: Limits) {
    this.#script = script;
    this.#seconds = parseSeconds;
    this.#heapMb = Math.max(MIN_HEAP_MB, Math.ceil((MIN_HEAP_MB * maxBytes) / DEFAULT_LIMITS.maxBytes));
  }

  /** Starts a thread if there is none, so that it loads while a page downloads. */
  async prepare(): Promise<void> {
    await this.#open();
  }

  async run<Name extends keyof Tasks>(
    task: Name,
    input: Parameters<Tasks[Name]>[0],
    options: JobOptions,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const seconds = this.#seconds;
    const overdue = `Reading the page was stopped after ${seconds} s (--parse-timeout). ${ADVICE}`;
    const reply = await withinTime({ seconds, overdue, outer: options.signal }, (signal) =>
      this.#exec({ task, input }, { ...options, signal }),
    );
    if ('refusal' in reply) throw new UserError(reply.refusal);
    return reply.result as Awaited<ReturnType<Tasks[Name]>>;
  }

  async #exec(message: object, { signal, transfer = [], mayInflate }: JobOptions): Promise<Reply> {
    const pool = await this.#open();
    signal.throwIfAborted();
    // A library's chatter may quote the page, and belongs in neither the protocol nor the log.
    const job = pool.exec('answer', [message], { transfer, on: () => {} });
    // A listener must not return the rejected job, which Node would report as uncaught.
    signal.addEventListener('abort', () => void job.cancel());
    let isTooLarge = false;
    const stop = (): void => {
      isTooLarge = true;
      job.cancel();
    };
    const watch = mayInflate ? this.#watchMemory(pool, stop) : undefined;
    try {
      return await job;
    } catch (error) {
      const isOutOfHeap = error instanceof Error && errorCode(error.cause) === 'ERR_WORKER_OUT_OF_MEMORY';
      throw isTooLarge || isOutOfHeap ? outOfMemory() : error;
    } finally {
      clearInterval(watch);
      this.#idleTimer?.refresh();
    }
  }

  /** A busy thread cannot be asked, so this watches the process, less its downloads and with room for other jobs. */
  #watchMemory(pool: Pool, stop: () => void): NodeJS.Timeout {
    const usedMb = (): number => {
      const { rss, arrayBuffers } = process.memoryUsage();
      return (rss - arrayBuffers) / 2 ** 20;
    };
    const before = usedMb();
    let jobs = 1;
    return setInterval(() => {
      const { activeTasks, pendingTasks } = pool.stats();
      jobs = Math.max(jobs, activeTasks + pendingTasks);
      if (usedMb() - before > jobs * this.#heapMb * GROWTH_PER_HEAP) stop();
    }, WATCH_EVERY_MS);
  }

  async #open(): Promise<Pool> {
    const { pool } = await import('./workerpool.lazy.ts');
    const resourceLimits = { maxOldGenerationSizeMb: this.#heapMb, maxYoungGenerationSizeMb: 12 };
    this.#pool ??= pool(fileURLToPath(this.#script), {
      minWorkers: 1,
      maxWorkers: MAX_THREADS,
      workerTerminateTimeout: 1,
      workerThreadOpts: { resourceLimits },
      emitStdStreams: true,
    });
    this.#idleTimer ??= setTimeout(() => this.#closeIfIdle(), IDLE_MS).unref();
    this.#idleTimer.refresh();
    return this.#pool;
  }

  #closeIfIdle(): void {
    if (this.#pool?.stats().activeTasks) return;
    void this.#pool?.terminate();
    this.#pool = undefined;
  }
}
