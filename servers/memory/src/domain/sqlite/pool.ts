import type { Connection } from './driver.ts';

/** Lends connections, first come first served, and opens them only as they are needed. */
export class Pool {
  readonly #open: () => Connection | Promise<Connection>;
  readonly #idle: Connection[] = [];
  readonly #waiting: (() => void)[] = [];
  readonly #loans = new Set<Promise<unknown>>();
  #free: number;

  constructor(size: number, open: () => Connection | Promise<Connection>) {
    this.#free = size;
    this.#open = open;
  }

  get isBusy(): boolean {
    return this.#loans.size > 0;
  }

  use<Result>(work: (db: Connection) => Promise<Result>): Promise<Result> {
    const loan = this.#lend(work).finally(() => this.#loans.delete(loan));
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

  async #lend<Result>(work: (db: Connection) => Promise<Result>): Promise<Result> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    let db: Connection | undefined;
    try {
      db = this.#idle.pop() ?? (await this.#open());
      return await work(db);
    } finally {
      if (db) this.#idle.push(db);
      const next = this.#waiting.shift();
      // On the next turn of the event loop, so that a long queue does not keep replies from being sent.
      if (next) setImmediate(next);
      else this.#free++;
    }
  }
}
