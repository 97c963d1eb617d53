import { setImmediate as nextTurn } from 'node:timers/promises';
import { uptimeMs } from './clock.ts';

const PROGRESS_MS = 250;

/**
 * Keeps long synchronous work from blocking the server: `rest` yields to the event loop once a time slice is used up,
 * reports progress, and throws if the call was cancelled.
 * @example
 * const pace = new Pace(ctx);
 * for (const [index, row] of rows.entries()) {
 *   handle(row);
 *   await pace.rest(index);
 * }
 */
export class Pace {
  readonly signal: AbortSignal;
  readonly #progress: ((done: number) => void) | undefined;
  readonly #sliceMs: number;
  readonly #startedAt = uptimeMs();
  #restedAt = this.#startedAt;
  #reportedAt = Number.NEGATIVE_INFINITY;

  constructor(call: { signal?: AbortSignal | undefined; progress?: (done: number) => void }, sliceMs = 10) {
    this.signal = call.signal ?? new AbortController().signal;
    this.#progress = call.progress;
    this.#sliceMs = sliceMs;
  }

  get isDue(): boolean {
    return uptimeMs() - this.#restedAt >= this.#sliceMs;
  }

  get elapsedMs(): number {
    return uptimeMs() - this.#startedAt;
  }

  /** `done` counts whatever the work goes through: entries, bytes or edits. */
  readonly rest = async (done?: number): Promise<void> => {
    if (!this.isDue) return;
    if (done !== undefined && uptimeMs() - this.#reportedAt >= PROGRESS_MS) {
      this.#reportedAt = uptimeMs();
      this.#progress?.(done);
    }
    await nextTurn();
    this.signal.throwIfAborted();
    this.#restedAt = uptimeMs();
  };
}
