import { setImmediate } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Connection } from './driver.ts';

/** Lends connections, first come first served, and opens them only as they are needed. */
export class Pool {
  readonly #open: () => Connection | Promise<Connection>;
  readonly #idle: Connection[] = [];
  readonly #loans = new Set<Promise<unknown>>();
  readonly #limit: LimitFunction;

  constructor(size: number, open: () => Connection | Promise<Connection>) {
    this.#limit = pLimit(size);
    this.#open = open;
  }

  get isBusy(): boolean {
    return this.#loans.size > 0;
  }

  use<Result>(work: (db: Connection) => Promise<Result>): Promise<Result> {
    const isQueued = this.#loans.size >= this.#limit.concurrency;
    const loan = this.#limit(() => this.#lend(work, isQueued)).finally(() => this.#loans.delete(loan));
    this.#loans.add(loan);
    return loan;
  }

  /** Resolves when all the work asked for so far has ended. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#loans);
  }

  async close(): Promise<void> {
    await this.settled();
    for (const db of this.#idle.splice(0)) db.close();
  }

  async #lend<Result>(work: (db: Connection) => Promise<Result>, isQueued: boolean): Promise<Result> {
    // On the next turn of the event loop, so that a long queue does not keep replies from being sent.
    if (isQueued) await setImmediate();
    const db = this.#idle.pop() ?? (await this.#open());
    try {
      return await work(db);
    } finally {
      this.#idle.push(db);
    }
  }
}
