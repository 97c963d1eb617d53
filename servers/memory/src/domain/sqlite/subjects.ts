import { join } from 'node:path';
import { UserError } from '@plumbline-mcp/kit';
import { LRUCache } from 'lru-cache';
import { graphKey } from '../graph-key.ts';
import type { Store } from '../store.ts';
import { SqliteStore } from './store.ts';

export interface SubjectLimits {
  /** Databases that stay open though nobody is using them. */
  idle: number;
  /** Subjects with subscriptions, each of which keeps a database open and polled. */
  watching: number;
}

const LIMITS: SubjectLimits = { idle: 32, watching: 256 };

/** A database file for each subject, opened when it is used. Those unused for longest are closed. */
export class SubjectStores {
  readonly #directory: string;
  readonly #limits: SubjectLimits;
  readonly #inUse = new Map<string, { store: Store; users: number }>();
  readonly #idle: LRUCache<string, Store>;
  readonly #watches = new Map<string, number>();

  constructor(directory: string, limits = LIMITS) {
    this.#directory = directory;
    this.#limits = limits;
    this.#idle = new LRUCache({
      max: limits.idle,
      dispose(store, _subject, reason) {
        // All that it wrote is on disk, whether or not it closes cleanly.
        if (reason === 'evict') store.close().catch(() => {});
      },
    });
  }

  pathOf(subject: string): string {
    return join(this.#directory, `${graphKey(subject)}.db`);
  }

  /** Holds nothing open by itself. */
  storeOf(subject: string): Store {
    const use = async <Result>(work: (store: Store) => Promise<Result>): Promise<Result> => {
      const { store, release } = this.#borrow(subject);
      return work(store).finally(release);
    };
    return {
      read: (work, signal) => use((store) => store.read(work, signal)),
      write: (work, signal) => use((store) => store.write(work, signal)),
      wipe: () => use((store) => store.wipe()),
      watch: (changed) => this.#watch(subject, changed),
      close: async () => {},
    };
  }

  async close(): Promise<void> {
    const all = [...this.#idle.values(), ...[...this.#inUse.values()].map(({ store }) => store)];
    this.#idle.clear();
    this.#inUse.clear();
    await Promise.all(all.map((store) => store.close()));
  }

  async #watch(subject: string, changed: () => void): Promise<() => void> {
    if (!this.#watches.has(subject) && this.#watches.size >= this.#limits.watching) {
      throw new UserError(
        `On SQLite, ${this.#limits.watching} users may hold subscriptions at once. Try again later, or ask the operator to move to PostgreSQL.`,
      );
    }
    const { store, release } = this.#borrow(subject);
    this.#countWatch(subject, 1);
    let isOver = false;
    const end = (): void => {
      if (isOver) return;
      isOver = true;
      this.#countWatch(subject, -1);
      release();
    };
    const stop = await store.watch(changed).catch((error) => {
      end();
      throw error;
    });
    return () => {
      stop();
      end();
    };
  }

  #countWatch(subject: string, step: number): void {
    const watches = (this.#watches.get(subject) ?? 0) + step;
    if (watches > 0) this.#watches.set(subject, watches);
    else this.#watches.delete(subject);
  }

  #borrow(subject: string): { store: Store; release(): void } {
    const held = this.#inUse.get(subject) ?? {
      store: this.#idle.get(subject) ?? new SqliteStore(this.pathOf(subject)),
      users: 0,
    };
    this.#idle.delete(subject);
    this.#inUse.set(subject, held);
    held.users++;
    const release = (): void => {
      if (--held.users === 0 && this.#inUse.delete(subject)) this.#idle.set(subject, held.store);
    };
    return { store: held.store, release };
  }
}
