import { isInside, type SafePath } from '@plumbline-mcp/kit';
import { entryAt } from '../open-file.ts';
import { acquireProcessLock } from './process-lock.ts';

interface Claim {
  keys: string[];
  done: Promise<unknown>;
}

/** Runs changes that touch the same files one after another, in order of arrival. Others run side by side. */
export class Locks {
  readonly #claims = new Set<Claim>();

  hold<Result>(paths: SafePath[], signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    // Sorted, so that two processes never wait for each other.
    const keys = [...new Set(paths.flatMap(keysOf))].sort();
    const earlier = [...this.#claims].filter((claim) =>
      claim.keys.some((held) => keys.some(overlapping(held))),
    );
    const done = Promise.allSettled(earlier.map((claim) => claim.done))
      .then(() => acrossProcesses(keys, signal, work))
      .finally(() => this.#claims.delete(claim));
    const claim = { keys, done };
    this.#claims.add(claim);
    return done;
  }
}

/** A file is known by its path, in whatever case, and by its inode if other paths lead to it too. */
function keysOf(path: SafePath): string[] {
  const stats = entryAt(path);
  const byPath = path.normalize().toLowerCase();
  return stats?.isFile() && stats.nlink > 1 ? [byPath, `inode:${stats.dev}:${stats.ino}`] : [byPath];
}

const overlapping = (one: string) => (other: string) => isInside(one, other) || isInside(other, one);

async function acrossProcesses<Result>(
  [key, ...rest]: string[],
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  if (key === undefined) return work();
  const release = await acquireProcessLock(key, signal);
  return acrossProcesses(rest, signal, work).finally(release);
}
