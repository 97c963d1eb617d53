import { setTimeout as sleep } from 'node:timers/promises';

const INTERVAL_MS = 250;

/** The revisions of those of the graphs that have been written to, by key. */
type ReadRevisions = (keys: string[]) => Promise<Map<string, number>>;

interface Watcher {
  key: string;
  revision: number | undefined;
  changed: () => void;
}

/** Stands in for the `Listener` behind a pooler, which would hand a listening backend to its other clients. */
export class Poller {
  readonly #read: ReadRevisions;
  readonly #watchers = new Set<Watcher>();
  #polling: Promise<void> | undefined;

  constructor(read: ReadRevisions) {
    this.#read = read;
  }

  async watch(key: string, changed: () => void): Promise<() => void> {
    const watcher = { key, changed, revision: (await this.#read([key])).get(key) };
    this.#watchers.add(watcher);
    this.#polling ??= this.#poll();
    return () => void this.#watchers.delete(watcher);
  }

  async close(): Promise<void> {
    this.#watchers.clear();
  }

  async #poll(): Promise<void> {
    while (this.#watchers.size > 0) {
      // What changes while the database is away shows in the first check after it.
      await this.#check([...this.#watchers]).catch(() => {});
      await sleep(INTERVAL_MS, undefined, { ref: false });
    }
    this.#polling = undefined;
  }

  async #check(watchers: Watcher[]): Promise<void> {
    const revisions = await this.#read([...new Set(watchers.map(({ key }) => key))]);
    for (const watcher of watchers) {
      const revision = revisions.get(watcher.key);
      if (revision === watcher.revision || !this.#watchers.has(watcher)) continue;
      watcher.revision = revision;
      watcher.changed();
    }
  }
}
