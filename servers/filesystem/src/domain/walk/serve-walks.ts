import { type CallContext, createBudget, Sandbox } from '@plumbline-mcp/kit';
import { serveJobs } from '@plumbline-mcp/kit/worker';
import { createRule } from '../access.ts';
import { withAdvice } from '../errors.ts';
import type { WalkJob } from './walkers.ts';

type Task<Given> = (input: never, dependencies: Given & { sandbox: Sandbox }, ctx: CallContext) => unknown;

/** The worker's side of `Walkers`. Each task gets `given`, and the caller's sandbox. */
export function serveWalks<Given extends object>(tasks: Record<string, Task<Given>>, given: Given): void {
  serveJobs(async ({ task, input, policy, directories, notes, maxResultChars, host }: WalkJob, progress) => {
    const sandbox = new Sandbox(directories, notes, createRule(policy));
    // The signal never aborts, because cancelling a call ends this thread.
    const { signal } = new AbortController();
    const ctx = { signal, host, budget: createBudget(maxResultChars, host), progress } as CallContext;
    try {
      return await tasks[task]?.(input as never, { ...given, sandbox }, ctx);
    } catch (error) {
      throw withAdvice(error);
    }
  });
}
