import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { errorCode, UserError } from '@plumbline-mcp/kit';
import { type Limits, Slots, withinTime } from './limits.ts';
import type { Reply, Tasks } from './reading/reading.worker.ts';

const MAX_THREADS = 4;
const IDLE_MS = 60_000;
const MIN_HEAP_MB = 128;
/** Buffers, such as a PDF's inflated streams, lie outside the heap limit, so the process is watched too. */
const GROWTH_PER_HEAP = 3;
const WATCH_EVERY_MS = 50;

const ADVICE = 'If it is HTML, read it with raw: true.';
const outOfMemory = () => new UserError(`The page needs more memory than a conversion may use. ${ADVICE}`);

/** Threads for whatever parses a stranger's bytes, so that it can be stopped and never holds up other calls. */
export class Workers {
  readonly #script: URL;
  readonly #seconds: number;
  readonly #heapMb: number;
  readonly #slots = new Slots(MAX_THREADS);
  readonly #idle: { worker: Worker; timer: NodeJS.Timeout }[] = [];

  constructor(script: URL, { parseSeconds, maxBytes }: Limits) {
    this.#script = script;
    this.#seconds = parseSeconds;
    this.#heapMb = Math.max(MIN_HEAP_MB, Math.ceil(maxBytes / 100_000));
  }

  async run<Name extends keyof Tasks>(
    task: Name,
    input: Parameters<Tasks[Name]>[0],
    { signal: outer }: { signal: AbortSignal },
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const seconds = this.#seconds;
    const overdue = `Reading the page was stopped after ${seconds} s (--parse-timeout). ${ADVICE}`;
    const reply = await withinTime({ seconds, overdue, outer }, (signal) =>
      this.#slots.use(signal, () => this.#ask({ task, input }, signal)),
    );
    if ('refusal' in reply) throw new UserError(reply.refusal);
    return reply.result as Awaited<ReturnType<Tasks[Name]>>;
  }

  async #ask(job: object, signal: AbortSignal): Promise<Reply> {
    const worker = this.#take();
    const ceiling = process.memoryUsage.rss() + this.#heapMb * GROWTH_PER_HEAP * 2 ** 20;
    const watch = setInterval(() => {
      if (process.memoryUsage.rss() > ceiling) worker.emit('error', outOfMemory());
    }, WATCH_EVERY_MS);
    try {
      worker.postMessage(job);
      const [reply] = await once(worker, 'message', { signal });
      this.#rest(worker);
      return reply;
    } catch (error) {
      void worker.terminate();
      throw errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? outOfMemory() : error;
    } finally {
      clearInterval(watch);
    }
  }

  /** The thread used last, whose code is the warmest. */
  #take(): Worker {
    const resting = this.#idle.pop();
    clearTimeout(resting?.timer);
    if (resting) return resting.worker;
    const resourceLimits = { maxOldGenerationSizeMb: this.#heapMb, maxYoungGenerationSizeMb: 24 };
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
