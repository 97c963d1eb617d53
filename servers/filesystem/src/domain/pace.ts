import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 10;
const PROGRESS_MS = 250;

/**
 * Reads here are synchronous, which is several times faster than a trip to the thread pool for each.
 * Long work rests between short slices, so that the server keeps answering and a cancelled call stops.
 */
export class Pace {
  readonly signal: AbortSignal;
  readonly #progress: ((done: number) => void) | undefined;
  readonly #startedAt = performance.now();
  #restedAt = this.#startedAt;
  #reportedAt = Number.NEGATIVE_INFINITY;

  constructor({ signal, progress }: { signal: AbortSignal; progress?: (done: number) => void }) {
    this.signal = signal;
    this.#progress = progress;
  }

  get isDue(): boolean {
    return performance.now() - this.#restedAt >= SLICE_MS;
  }

  get elapsedMs(): number {
    return performance.now() - this.#startedAt;
  }

  /** `done` counts whatever the work goes through: entries, bytes or edits. */
  async rest(done?: number): Promise<void> {
    if (!this.isDue) return;
    if (done !== undefined && performance.now() - this.#reportedAt >= PROGRESS_MS) {
      this.#reportedAt = performance.now();
      this.#progress?.(done);
    }
    await nextTurn();
    this.signal.throwIfAborted();
    this.#restedAt = performance.now();
  }
}
