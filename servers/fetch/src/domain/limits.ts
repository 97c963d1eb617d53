import { UserError } from '@plumbline-mcp/kit';

export interface Limits {
  maxBytes: number;
  downloadSeconds: number;
  parseSeconds: number;
}

/** The two times add up to less than the minute after which clients give up. */
export const DEFAULT_LIMITS: Limits = { maxBytes: 10_000_000, downloadSeconds: 30, parseSeconds: 15 };

export const MAX_SECONDS = 300;

/** Ends `work` when `outer` aborts or the time is up, also where it waits on something that cannot be aborted. */
export async function withinTime<Result>(
  { seconds, overdue, outer }: { seconds: number; overdue: string; outer: AbortSignal },
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  outer.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  const cancel = (): void => controller.abort(outer.reason);
  const timer = setTimeout(() => controller.abort(new UserError(overdue)), seconds * 1000);
  outer.addEventListener('abort', cancel);
  try {
    return await new Promise<Result>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
      work(signal).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', cancel);
  }
}
