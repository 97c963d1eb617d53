import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { errorCode, UserError } from '@plumbline-mcp/kit';
import { DEFAULT_LIMITS, type Limits, Slots, withinTime } from './limits.ts';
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
  readonly #slots = new Slots(MAX_THREADS);
  readonly #idle: { worker: Worker; timer: NodeJS.Timeout }[] = [];

  #busy = 0;

  constructor(script: URL, { parseSeconds, maxBytes }: Limits) {
    this.#script = script;
    this.#seconds = parseSeconds;
    this.#heapMb = Math.max(MIN_HEAP_MB, Math.ceil((MIN_HEAP_MB * maxBytes) / DEFAULT_LIMITS.maxBytes));
  }

  async run<Name extends keyof Tasks>(
    task: Name,
    input: Parameters<Tasks[Name]>[0],
    options: JobOptions,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const seconds = this.#seconds;
    const overdue = `Reading the page was stopped after ${seconds} s (--parse-timeout). ${ADVICE}`;
    const reply = await withinTime({ seconds, overdue, outer: options.signal }, (signal) =>
      this.#slots.use(signal, () => this.#ask({ task, input }, { ...options, signal })),
    );
    if ('refusal' in reply) throw new UserError(reply.refusal);
    return reply.result as Awaited<ReturnType<Tasks[Name]>>;
  }

  async #ask(job: object, { signal, transfer = [], mayInflate }: JobOptions): Promise<Reply> {
    const worker = this.#take();
    this.#busy++;
    const watch = mayInflate ? this.#watchMemory(worker) : undefined;
    try {
      worker.postMessage(job, transfer);
      const [reply] = await once(worker, 'message', { signal });
      this.#rest(worker);
      return reply;
    } catch (error) {
      void worker.terminate();
      throw errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? outOfMemory() : error;
    } finally {
      this.#busy--;
      clearInterval(watch);
    }
  }

  /** A busy thread cannot be asked, so this watches the process, less its downloads and with room for other jobs. */
  #watchMemory(worker: Worker): NodeJS.Timeout {
    const usedMb = (): number => {
      const { rss, arrayBuffers } = process.memoryUsage();
      return (rss - arrayBuffers) / 2 ** 20;
    };
    const before = usedMb();
    let jobs = 1;
    return setInterval(() => {
      jobs = Math.max(jobs, this.#busy);
      if (usedMb() - before > jobs * this.#heapMb * GROWTH_PER_HEAP) worker.emit('error', outOfMemory());
    }, WATCH_EVERY_MS);
  }

  /** The thread used last, whose code is the warmest. */
  #take(): Worker {
    const resting = this.#idle.pop();
    clearTimeout(resting?.timer);
    if (resting) return resting.worker;
    const resourceLimits = { maxOldGenerationSizeMb: this.#heapMb, maxYoungGenerationSizeMb: 12 };
    const worker = new Worker(this.#script, { resourceLimits, stdout: true, stderr: true });
    // A library's chatter may quote the page, and belongs in neither the protocol nor the log.
    worker.stdout.resume();
    worker.stderr.resume();
    worker.on('error', () => this.#end(worker)).unref();
    return worker;
  }

  #rest(worker: Worker): void {
    this.#idle.push({ worker, timer: setTimeout(() => this.#end(worker), IDLE_MS).unref() });
  }

  #end(worker: Worker): void {
    const index = this.#idle.findIndex((resting) => resting.worker === worker);
    if (index >= 0) this.#idle.splice(index, 1);
    void worker.terminate();
  }
}
