// Walking takes thousands of small file system calls, which are several times faster made synchronously. So whatever
// lists directories runs on a worker thread, where a stalled volume, a huge directory or a slow glob holds up only its
// own call. Jobs take turns on one thread, and another starts only when a job takes long.
import { type CallContext, type Directory, type Host, type Sandbox, WorkerPool } from '@plumbline-mcp/kit';
import pLimit from 'p-limit';
import type { Policy } from '../access.ts';
import { waitAtMost } from '../volumes.ts';

const MAX_THREADS = 32;
const TURN_MS = 150;

export interface WalkJob {
  task: string;
  input: unknown;
  policy: Policy;
  directories: readonly Directory[];
  notes: readonly string[];
  maxResultChars: number | undefined;
  host: Host | undefined;
}

export type WalkCall = Pick<CallContext, 'signal'> & Partial<Pick<CallContext, 'progress' | 'host'>>;

export class Walkers {
  readonly #pools = new Map<string, WorkerPool<WalkJob, unknown>>();
  readonly #settings: Pick<WalkJob, 'policy' | 'maxResultChars'>;
  readonly #turns = pLimit(1);

  constructor(settings: Pick<WalkJob, 'policy' | 'maxResultChars'>) {
    this.#settings = settings;
  }

  /** `task` is one that `<worker>.worker.ts` passes to `serveWalks`. */
  run<Result>(
    worker: string,
    task: string,
    input: unknown,
    { directories, notes }: Sandbox,
    call: WalkCall,
  ): Promise<Result> {
    const pool =
      this.#pools.get(worker) ??
      new WorkerPool(new URL(`./${worker}.worker.cjs`, import.meta.url), { maxWorkers: MAX_THREADS });
    this.#pools.set(worker, pool);
    const job = { task, input, directories, notes, host: call.host, ...this.#settings };
    return new Promise<unknown>((resolve, reject) => {
      const start = () =>
        pool
          .run(job, { signal: call.signal, on: (done: number) => call.progress?.(done) })
          .then(resolve, reject);
      void this.#turns(() => waitAtMost(TURN_MS, start()));
    }) as Promise<Result>;
  }
}
