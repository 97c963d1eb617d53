import { setTimeout as sleep } from 'node:timers/promises';
import { Queues } from '@plumbline-mcp/kit';
import type { Pool } from 'tarn';
import { Connection } from './connection.ts';
import { Connector, type Driver, PATIENCE_MS } from './connector.ts';
import { DriverFailure, explainFailure } from './failures.ts';
import { Listener } from './listener.ts';
import { Poller } from './poller.ts';
import { migrate } from './schema.ts';

const CONNECTIONS = 10;
const CLOSING_MS = 2000;

/** A PostgreSQL database, with the connections that all its graphs share. */
export class Database {
  /** Its URL without credentials or options, for messages. */
  readonly name: string;
  /** Tells of every replica's writes. */
  changes: Listener | Poller;
  /** This process's writes, by graph. */
  readonly writes = new Queues();
  readonly #pool: Pool<Connection>;

  /** Refuses at once what cannot be used. */
  static async open(url: string, env: NodeJS.ProcessEnv): Promise<Database> {
    const driver = await import('./pg.lazy.ts');
    const database = new Database(driver, new Connector(driver, url, env));
    try {
      await database.use(async (db) => {
        await migrate(db, database.name);
        if (!db.isDirect) database.changes = new Poller((keys) => database.#revisions(keys));
      });
      return database;
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  private constructor(driver: Driver, connector: Connector) {
    this.name = connector.name;
    this.changes = new Listener(connector);
    // The driver's own pool cannot try a second host.
    this.#pool = new driver.Pool({
      create: async () => new Connection(await connector.connect()),
      validate: (db) => !db.hasFailed,
      destroy: (db) => db.close(),
      min: 0,
      max: CONNECTIONS,
      // A little longer than the connector takes, so that its account of a failure comes first.
      acquireTimeoutMillis: Math.max(PATIENCE_MS, connector.timeoutMs) + 1000,
      createTimeoutMillis: connector.timeoutMs + PATIENCE_MS,
      propagateCreateError: true,
    });
  }

  /** Lends a connection. A transaction that `work` leaves open by throwing is rolled back. */
  async use<Result>(work: (db: Connection) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const db = await this.#acquire(signal);
    const cancel = (): void => void db.cancel();
    signal?.addEventListener('abort', cancel);
    try {
      signal?.throwIfAborted();
      return await work(db);
    } catch (error) {
      await db.exec('ROLLBACK').catch(() => {});
      signal?.throwIfAborted();
      throw explainFailure(error, this.name);
    } finally {
      signal?.removeEventListener('abort', cancel);
      // Its locks must not wait for the pool to look at it again.
      if (db.hasFailed) void db.close();
      this.#pool.release(db);
    }
  }

  /** For work that needs no graph's snapshot or lock. */
  transaction<Result>(work: (db: Connection) => Promise<Result>): Promise<Result> {
    return this.use(async (db) => {
      await db.begin('READ COMMITTED');
      const result = await work(db);
      await db.exec('COMMIT');
      return result;
    });
  }

  async close(): Promise<void> {
    const closing = Promise.all([this.changes.close(), this.#pool.destroy()]);
    await Promise.race([closing, sleep(CLOSING_MS, undefined, { ref: false })]);
  }

  async #acquire(signal: AbortSignal | undefined): Promise<Connection> {
    signal?.throwIfAborted();
    const request = this.#pool.acquire();
    const abort = (): void => request.abort();
    signal?.addEventListener('abort', abort);
    try {
      return await request.promise;
    } catch (error) {
      signal?.throwIfAborted();
      const failure =
        error instanceof DriverFailure
          ? error
          : new DriverFailure(new Error('no connection came free in time'));
      throw explainFailure(failure, this.name);
    } finally {
      signal?.removeEventListener('abort', abort);
    }
  }

  async #revisions(keys: string[]): Promise<Map<string, number>> {
    const sql = 'SELECT key, revision FROM graphs WHERE key = ANY ($1)';
    const rows = await this.transaction((db) => db.all<{ key: string; revision: number }>(sql, keys));
    return new Map(rows.map(({ key, revision }) => [key, revision]));
  }
}
