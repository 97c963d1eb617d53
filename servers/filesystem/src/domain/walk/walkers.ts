// Walking takes thousands of small file system calls, which are several times faster made synchronously. So whatever
// lists directories runs on a worker thread (walk.worker.ts), where a stalled volume, a huge directory or a slow glob
// holds up only its own call. Jobs take turns on one thread, and another starts only when a job takes long.
import { type CallContext, type Directory, type Host, type Sandbox, UserError } from '@plumbline-mcp/kit';
import pLimit from 'p-limit';
import type { Policy } from '../access.ts';
import { waitAtMost } from '../volumes.ts';
import { WorkerPool } from '../worker-pool.ts';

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

export type WalkReply = { result: unknown } | { refusal: string; notFound: boolean };

export type WalkCall = Pick<CallContext, 'signal'> &
  Partial<Pick<CallContext, 'progress' | 'budget' | 'host'>>;

export class Walkers {
  readonly #pool: WorkerPool<WalkJob, WalkReply>;
  readonly #settings: Pick<WalkJob, 'policy' | 'maxResultChars'>;
  readonly #turns = pLimit(1);

  constructor(script: URL, settings: Pick<WalkJob, 'policy' | 'maxResultChars'>) {
    this.#pool = new WorkerPool(script, MAX_THREADS);
    this.#settings = settings;
  }

  /** `task` is a name from the table in walk.worker.ts. */
  async run<Result>(
    task: string,
    input: unknown,
    { directories, notes }: Sandbox,
    call: WalkCall,
  ): Promise<Result> {
    const job = { task, input, directories, notes, host: call.host, ...this.#settings };
    const reply = await new Promise<WalkReply>((resolve, reject) => {
      const start = () =>
        this.#pool.run(job, call.signal, (done: number) => call.progress?.(done)).then(resolve, reject);
      void this.#turns(() => waitAtMost(TURN_MS, start()));
    });
    if ('refusal' in reply) throw new UserError(reply.refusal, reply);
    // The worker has cut the result to the budget already.
    if (call.budget?.paging) call.budget.paging.by = 'pager';
    return reply.result as Result;
  }
}
