import { UserError } from '../common/errors.ts';

// https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/cancellation

/** Below the 60 s after which clients give up, so that the model learns why. */
const DEFAULT_DEADLINE_MS = 50_000;

/** Ends a call when the client cancels it or its time is up. Time spent waiting on the client does not count. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly #timer: NodeJS.Timeout;
  readonly #isFixed: boolean;
  #waits = 0;
  #hasSettled = false;
  #reject: (reason: unknown) => void = () => {};

  constructor(name: string, ownMs: number | undefined, cancelled: AbortSignal) {
    const ms = ownMs ?? DEFAULT_DEADLINE_MS;
    this.#isFixed = ownMs !== undefined;
    this.#timer = setTimeout(() => {
      if (this.#waits > 0) return;
      const advice = 'Check what it has done so far, then ask for less at a time.';
      this.#abort(new UserError(`${name} was stopped at its ${ms / 1000} s deadline. ${advice}`));
    }, ms);
    if (cancelled.aborted) this.#abort(cancelled.reason);
    // The SDK also aborts each 2026 HTTP request that it has answered.
    else cancelled.addEventListener('abort', () => this.#hasSettled || this.#abort(cancelled.reason));
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Whether the call has been answered, cancelled or stopped. Nothing more may then be sent for it. */
  get isOver(): boolean {
    return this.#hasSettled || this.signal.aborted;
  }

  /** Settles with `work`, or earlier if the call ends: a handler that hangs must not hang the reply. */
  race<Result>(work: () => Promise<Result>): Promise<Result> {
    return new Promise<Result>((resolve, reject) => {
      this.signal.throwIfAborted();
      this.#reject = reject;
      work().then(resolve, reject);
    }).finally(() => {
      this.#hasSettled = true;
      clearTimeout(this.#timer);
    });
  }

  /** The default deadline is for a call that hangs, so progress starts it anew. A tool's own deadline stands. */
  noteProgress(): void {
    if (!this.#isFixed) this.#timer.refresh();
  }

  async waitForClient<Answer>(answer: Promise<Answer>): Promise<Answer> {
    this.#waits++;
    try {
      return await answer;
    } finally {
      this.#waits--;
      this.#timer.refresh();
    }
  }

  #abort(reason: unknown): void {
    this.#controller.abort(reason);
    this.#reject(reason);
  }
}
