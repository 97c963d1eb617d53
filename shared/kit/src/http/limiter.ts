import type { Exchange } from '../protocol/extension.ts';
import { tryLater } from './exchange.ts';
import type { HttpSettings } from './settings.ts';

const MINUTE_MS = 60_000;

/** Keeps one caller from crowding out the others. It counts for this process alone, and 0 is no limit. */
export function createLimiter({ requestsPerMinute, maxConcurrent }: HttpSettings) {
  /** When each caller's allowance will be full again. After that there is nothing to remember. */
  const refilledAt = new Map<string, number>();
  const open = new Map<string, number>();
  let sweptAt = 0;

  function addOpen(key: string, count: number): void {
    const total = (open.get(key) ?? 0) + count;
    if (total > 0) open.set(key, total);
    else open.delete(key);
  }

  return {
    /** A token bucket: a caller may spend a minute's allowance at once, and then gets it back evenly. */
    countRequest(caller: string): Response | undefined {
      if (requestsPerMinute === 0) return undefined;
      const now = performance.now();
      if (now - sweptAt > MINUTE_MS) {
        sweptAt = now;
        for (const [other, time] of refilledAt) if (time <= now) refilledAt.delete(other);
      }
      const owed = Math.max((refilledAt.get(caller) ?? 0) - now, 0) + MINUTE_MS / requestsPerMinute;
      const wait = Math.ceil((owed - MINUTE_MS) / 1000);
      if (wait > 0)
        return tryLater(429, `Over ${requestsPerMinute} requests a minute. Try again in ${wait} s.`, wait);
      refilledAt.set(caller, now + owed);
      return undefined;
    },

    /** Counts calls, streams or large uploads as open until `onEnd` calls back. Each kind has the whole limit. */
    acquire(
      caller: string,
      kind: 'calls' | 'streams' | 'uploads',
      count: number,
      onEnd: Exchange['onEnd'],
    ): Response | undefined {
      if (maxConcurrent === 0) return undefined;
      const key = `${kind} ${caller}`;
      const isFull = (open.get(key) ?? 0) + count > maxConcurrent;
      if (isFull) return tryLater(429, `${maxConcurrent} ${kind} are open already. Let one end first.`, 1);
      addOpen(key, count);
      onEnd(() => addOpen(key, -count));
      return undefined;
    },
  };
}
