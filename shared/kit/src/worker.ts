// `@plumbline-mcp/kit/worker`: for the script of a `WorkerPool`.
import { worker, workerEmit } from 'workerpool';
import { UserError } from './common/errors.ts';
import type { WorkerReply } from './common/worker-pool.ts';

/** Answers the pool's jobs. A `UserError` reaches the caller as one. */
export function serveJobs<Job>(run: (job: Job, emit: (event: unknown) => void) => unknown): void {
  worker({
    async run(job: Job): Promise<WorkerReply<unknown>> {
      try {
        return { result: await run(job, workerEmit) };
      } catch (error) {
        if (error instanceof UserError) return { refusal: error.message, notFound: error.notFound };
        throw error;
      }
    },
  });
}
