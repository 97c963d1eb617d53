import type { Client } from 'pg';
import { type Connector, PATIENCE_MS } from './connector.ts';
import { DriverFailure } from './failures.ts';

/** Each notification on it holds the key of a graph that has changed. */
export const CHANNEL = 'plumbline_memory';

const RETRY_MS = 500;
/** A connection that only listens would never notice that the other end is gone. */
const HEARTBEAT_MS = 10_000;

/** Hears of every replica's writes on one connection, which it opens for the first watcher and keeps up. */
export class Listener {
  readonly #connector: Connector;
  readonly #watchers = new Map<string, Set<() => void>>();
  #listening: Promise<Client> | undefined;
  #retry: NodeJS.Timeout | undefined;
  #wasInterrupted = false;

  constructor(connector: Connector) {
    this.#connector = connector;
  }

  async watch(key: string, changed: () => void): Promise<() => void> {
    await this.#listen();
    const watcher = (): void => changed();
    const watchers = this.#watchers.get(key) ?? new Set();
    this.#watchers.set(key, watchers.add(watcher));
    return () => {
      if (watchers.delete(watcher) && watchers.size === 0) this.#watchers.delete(key);
    };
  }

  async close(): Promise<void> {
    this.#watchers.clear();
    clearTimeout(this.#retry);
    await this.#listening?.then((client) => client.end()).catch(() => {});
  }

  #listen(): Promise<Client> {
    this.#listening ??= this.#connect();
    return this.#listening;
  }

  async #connect(): Promise<Client> {
    const { client } = await this.#connector.connect().catch((error) => {
      this.#reconnectSoon();
      throw error;
    });
    const run = (text: string) => client.query({ text, query_timeout: PATIENCE_MS });
    const heartbeat = setInterval(() => run('SELECT').catch(drop), HEARTBEAT_MS).unref();
    let isDropped = false;
    const drop = (): void => {
      if (isDropped) return;
      isDropped = true;
      clearInterval(heartbeat);
      client.connection.stream.destroy();
      this.#reconnectSoon();
    };
    client.on('error', drop).on('end', drop);
    client.on('notification', ({ payload = '' }) => this.#tell(payload));
    try {
      await run(`LISTEN ${CHANNEL}`);
    } catch (error) {
      drop();
      throw new DriverFailure(error);
    }
    // Whatever was announced in the gap is lost, so anything may have changed.
    if (this.#wasInterrupted) for (const key of this.#watchers.keys()) this.#tell(key);
    this.#wasInterrupted = false;
    return client;
  }

  #reconnectSoon(): void {
    this.#listening = undefined;
    this.#wasInterrupted = true;
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => {
      // A failure comes back here.
      if (this.#watchers.size > 0) this.#listen().catch(() => {});
    }, RETRY_MS).unref();
  }

  #tell(key: string): void {
    for (const changed of this.#watchers.get(key) ?? []) changed();
  }
}
