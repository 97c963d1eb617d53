// A change holds its own paths exclusively, and every directory above them shared. So changes to one file, or to a
// directory and something inside it, run one after another, and all others run side by side. Within a process, a claim
// waits only for the claims just before it. Then it takes the same locks from the kernel (process-lock.ts).
import { dirname } from 'node:path';
import { foldName } from '@plumbline-mcp/kit';
import { ancestorsOf } from '../volumes.ts';
import { ProcessLocks, type Release } from './process-lock.ts';

const MAX_LOCKED_PATHS = 16;

interface Queue {
  lastExclusive: Promise<unknown> | undefined;
  /** The shared claims that came after it and have not ended. */
  shared: Set<Promise<unknown>>;
  claims: number;
}

/** Where a volume ignores letter case, a new spelling of the name finds the source itself. */
export const isRespelling = (from: string, to: string): boolean =>
  from !== to && foldName(from) === foldName(to);

export class Locks {
  readonly #queues = new Map<string, Queue>();
  readonly #processLocks = new ProcessLocks();

  async hold<Result>(paths: string[], signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const claims = claimsOf(fewer(paths));
    let finish = (): void => {};
    const finished = new Promise<void>((resolve) => {
      finish = resolve;
    });
    const earlier: unknown[] = [];
    const joined = claims.map(([key, isExclusive]) => {
      const queue = this.#queues.get(key) ?? { lastExclusive: undefined, shared: new Set(), claims: 0 };
      this.#queues.set(key, queue);
      queue.claims++;
      earlier.push(queue.lastExclusive);
      if (isExclusive) {
        earlier.push(Promise.all(queue.shared));
        queue.shared.clear();
        queue.lastExclusive = finished;
      } else queue.shared.add(finished);
      return { key, queue };
    });

    const releases: Release[] = [];
    try {
      await Promise.all(earlier);
      for (const [key, isExclusive] of claims) {
        signal.throwIfAborted();
        releases.push(await this.#processLocks[isExclusive ? 'exclusive' : 'shared'](key, signal));
      }
      return await work();
    } finally {
      for (const release of releases) release();
      for (const { key, queue } of joined) {
        queue.shared.delete(finished);
        if (--queue.claims === 0) this.#queues.delete(key);
      }
      finish();
    }
  }
}

/** A lock takes several descriptors, so a change of many paths locks directories above them instead. */
function fewer(paths: string[]): string[] {
  const depthOf = (path: string): number => ancestorsOf(path).length;
  let kept = paths;
  for (let depth = Math.max(...paths.map(depthOf)); kept.length > MAX_LOCKED_PATHS && depth > 0; depth--)
    kept = [...new Set(kept.map((path) => (depthOf(path) === depth ? dirname(path) : path)))];
  return kept;
}

/** Each key, and whether it is held exclusively. Sorted, so that two processes never wait for each other. */
function claimsOf(paths: string[]): [string, boolean][] {
  const claims = new Map(paths.flatMap((path) => ancestorsOf(foldName(path))).map((key) => [key, false]));
  for (const path of paths) claims.set(foldName(path), true);
  return [...claims].sort(([a], [b]) => (a < b ? -1 : 1));
}
