import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLater } from './exchange.ts';

/** One caller's share holds the largest body that can be allowed, and leaves as much for the others. */
const CALLER_BYTES = 64 * 2 ** 20;
const TOTAL_BYTES = 2 * CALLER_BYTES;
/** An unsent reply is in memory as a value, as text and as bytes. */
const REPLY_COPIES = 3;
/** Expected of a kind of call that has had no reply yet. Four such calls start at once. */
const FIRST_REPLY_BYTES = 5 * 2 ** 20;
/** A call that takes longer is waiting for something, and should not keep others from starting. */
const REPLY_RESERVED_MS = 500;
const RECHECK_MS = 20;

/** Room that is kept for a body until it has been read, or for a reply until a time. */
interface Reservation {
  caller: string;
  bytes: number;
  forMs?: number;
}

/** Bounds the memory that slow clients hold: bodies that are still arriving, and replies that are not yet read. */
export function createBacklog(stallSeconds: number) {
  const open = new Map<ServerResponse, Reservation & { since: number }>();
  const largestReplies = new Map<string, number>();

  function hasRoom({ caller, bytes }: Reservation, now: number): boolean {
    let [own, total] = [bytes, bytes];
    for (const [outgoing, held] of open) {
      const isReserved = held.forMs ? now < held.since + held.forMs : !outgoing.req.readableEnded;
      const size = Math.max(isReserved ? held.bytes : 0, REPLY_COPIES * outgoing.writableLength);
      total += size;
      if (held.caller === caller) own += size;
    }
    return own <= CALLER_BYTES && total <= TOTAL_BYTES;
  }

  /** Waits for room, since a burst of large messages soon passes. Returns the refusal if none comes. */
  async function admit(outgoing: ServerResponse, reserve: () => Reservation): Promise<Response | undefined> {
    // Well before the connection would count as stalled itself.
    const deadline = performance.now() + (stallSeconds * 1000) / 2;
    while (!hasRoom(reserve(), performance.now()) && !outgoing.closed) {
      if (performance.now() > deadline && !hasRoom(reserve(), Number.POSITIVE_INFINITY))
        return tryLater(503, 'Too much is still being uploaded, or waits to be read. Try again shortly.');
      await sleep(RECHECK_MS);
    }
    if (outgoing.closed) return undefined;
    if (!open.has(outgoing)) outgoing.once('close', () => open.delete(outgoing));
    open.set(outgoing, { ...reserve(), since: performance.now() });
    return undefined;
  }

  return {
    admitUpload: (caller: string, outgoing: ServerResponse, bytes: number) =>
      admit(outgoing, () => ({ caller, bytes })),

    /** Expects the largest reply that this `kind` of call has had. */
    admitCall(caller: string, outgoing: ServerResponse, kind: string) {
      const { socket } = outgoing.req;
      const before = socket.bytesWritten;
      outgoing.once('finish', () => {
        const largest = Math.max(largestReplies.get(kind) ?? 0, socket.bytesWritten - before);
        if (outgoing.statusCode === 200) largestReplies.set(kind, largest);
      });
      return admit(outgoing, () => ({
        caller,
        bytes: Math.min(REPLY_COPIES * (largestReplies.get(kind) ?? FIRST_REPLY_BYTES), CALLER_BYTES / 2),
        forMs: REPLY_RESERVED_MS,
      }));
    },
  };
}

/** Drops a client that has stopped reading its reply. A call that is merely slow has nothing unsent. */
export function dropWhenStalled(outgoing: ServerResponse, stallSeconds: number): void {
  outgoing.setTimeout(stallSeconds * 1000, () => {
    if (outgoing.writableLength > 0) outgoing.destroy();
  });
}
