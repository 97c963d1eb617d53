import { errorCode, UserError, WorkerPool } from '@plumbline-mcp/kit';
import { DEFAULT_LIMITS, type Limits, withinTime } from './limits.ts';
import type { Tasks } from './reading/reading.worker.ts';

const MAX_THREADS = 4;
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
  readonly #pool: WorkerPool<{ task: keyof Tasks; input: unknown }, unknown>;
  readonly #seconds: number;
  readonly #heapMb: number;

  constructor(script: URL, { parseSeconds, maxBytes }: Limits) {
    this.#seconds = parseSeconds;
    this.#heapMb = Math.max(MIN_HEAP_MB, Math.ceil((MIN_HEAP_MB * maxBytes) / DEFAULT_LIMITS.maxBytes));
    this.#pool = new WorkerPool(script, {
      minWorkers: 1,
      maxWorkers: MAX_THREADS,
      workerThreadOpts: {
        resourceLimits: { maxOldGenerationSizeMb: this.#heapMb, maxYoungGenerationSizeMb: 12 },
      },
      // A library's chatter may quote the page, and belongs in neither the protocol nor the log.
      emitStdStreams: true,
    });
  }

  /** Starts a thread if there is none, so that it loads while a page downloads. */
  async prepare(): Promise<void> {
    await this.#pool.open();
  }

  async run<Name extends keyof Tasks>(
    task: Name,
    input: Parameters<Tasks[Name]>[0],
    options: JobOptions,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const seconds = this.#seconds;
    const overdue = `Reading the page was stopped after ${seconds} s (--parse-timeout). ${ADVICE}`;
    const tooLarge = new AbortController();
    await this.#pool.open();
    const watch = options.mayInflate ? this.#watchMemory(() => tooLarge.abort(outOfMemory())) : undefined;
    try {
      return (await withinTime({ seconds, overdue, outer: options.signal }, (signal) =>
        this.#pool.run({ task, input }, { ...options, signal: AbortSignal.any([signal, tooLarge.signal]) }),
      )) as Awaited<ReturnType<Tasks[Name]>>;
    } catch (error) {
      throw error instanceof Error && errorCode(error.cause) === 'ERR_WORKER_OUT_OF_MEMORY'
        ? outOfMemory()
        : error;
    } finally {
      clearInterval(watch);
    }
  }

  /** A busy thread cannot be asked, so this watches the process, less its downloads and with room for other jobs. */
  #watchMemory(stop: () => void): NodeJS.Timeout {
    const usedMb = (): number => {
      const { rss, arrayBuffers } = process.memoryUsage();
      return (rss - arrayBuffers) / 2 ** 20;
    };
    const before = usedMb();
    let jobs = 1;
    return setInterval(() => {
      jobs = Math.max(jobs, this.#pool.jobs);
      if (usedMb() - before > jobs * this.#heapMb * GROWTH_PER_HEAP) stop();
    }, WATCH_EVERY_MS);
  }
}
