import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLater } from './exchange.ts';

/** One caller's share holds the largest body that can be allowed, and leaves as much for the others. */
const CALLER_BYTES = 64 * 2 ** 20;
const TOTAL_BYTES = 2 * CALLER_BYTES;
const RECHECK_MS = 20;

/** Bounds the memory that slow clients hold: bodies that are still arriving, and replies that are not yet read. */
export function createBacklog(stallSeconds: number) {
  const open = new Map<ServerResponse, { caller: string; bodyBytes: number }>();

  function hasRoom(caller: string, bytes: number): boolean {
    let [own, total] = [bytes, bytes];
    for (const [outgoing, held] of open) {
      const size = (outgoing.req.readableEnded ? 0 : held.bodyBytes) + outgoing.writableLength;
      total += size;
      if (held.caller === caller) own += size;
    }
    return own <= CALLER_BYTES && total <= TOTAL_BYTES;
  }

  return {
    /** Waits for room, since a burst of large messages soon passes. Returns the refusal if none comes. */
    async admit(caller: string, outgoing: ServerResponse, bodyBytes: number): Promise<Response | undefined> {
      // Well before the connection would count as stalled itself.
      const deadline = performance.now() + (stallSeconds * 1000) / 2;
      while (!hasRoom(caller, bodyBytes) && !outgoing.closed) {
        if (performance.now() > deadline)
          return tryLater(503, 'Too much is still being uploaded, or waits to be read. Try again shortly.');
        await sleep(RECHECK_MS);
      }
      if (outgoing.closed) return undefined;
      if (!open.has(outgoing)) outgoing.once('close', () => open.delete(outgoing));
      open.set(outgoing, { caller, bodyBytes });
      return undefined;
    },
  };
}

/** Drops a client that has stopped reading its reply. A call that is merely slow has nothing unsent. */
export function dropWhenStalled(outgoing: ServerResponse, stallSeconds: number): void {
  outgoing.setTimeout(stallSeconds * 1000, () => {
    if (outgoing.writableLength > 0) outgoing.destroy();
  });
}
