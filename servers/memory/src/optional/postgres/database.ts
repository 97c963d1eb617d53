import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, Queues, UsageError } from '@plumbline-mcp/kit';
import type { ClientConfig, Pool, PoolClient } from 'pg';
import { Connection } from './connection.ts';
import { DriverFailure, explainFailure } from './failures.ts';
import { Listener } from './listener.ts';
import { migrate, SCHEMA } from './schema.ts';
import { fromStored } from './text.ts';

type Driver = typeof import('./pg.lazy.ts');

const CONNECTIONS = 10;
const PATIENCE_MS = 10_000;
const CLOSING_MS = 2000;

/**
 * Every statement has an index, and a plan that was made for a new table must not outlast its growth.
 * A replica that freezes in a transaction loses its lock. A commit is acknowledged only once it is on disk.
 */
const SESSION_SETTINGS = `SET search_path = ${SCHEMA}; SET enable_seqscan = off; SET jit = off;
  SET idle_in_transaction_session_timeout = '60s';
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`;

/** A PostgreSQL database, with the connections that all its graphs share. */
export class Database {
  /** Its URL without credentials or options, for messages. */
  readonly name: string;
  readonly listener: Listener;
  /** This process's writes, by graph. */
  readonly writes = new Queues();
  readonly #pool: Pool;
  readonly #connections = new WeakMap<PoolClient, Connection>();

  /** Refuses at once what cannot be used. */
  static async open(url: string): Promise<Database> {
    const database = new Database(await import('./pg.lazy.ts'), url);
    try {
      await database.use((db) => migrate(db, database.name));
      return database;
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  private constructor(driver: Driver, url: string) {
    const config = configFor(driver, url);
    this.name = nameOf(driver, url);
    this.listener = new Listener(() => new driver.Client({ ...config, query_timeout: PATIENCE_MS }));
    this.#pool = new driver.Pool({ ...config, max: CONNECTIONS, pipeline: true });
    // An idle connection that breaks is dropped from the pool, and no call is the worse for it.
    this.#pool.on('error', () => {});
  }

  /** Lends a connection. A transaction that `work` leaves open by throwing is rolled back. */
  async use<Result>(work: (db: Connection) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted();
    const client = await this.#pool.connect().catch((error) => {
      throw explainFailure(new DriverFailure(error), this.name);
    });
    const known = this.#connections.get(client);
    const db = known ?? new Connection(client);
    this.#connections.set(client, db);
    const sever = (): void => db.sever();
    signal?.addEventListener('abort', sever);
    try {
      if (signal?.aborted) sever();
      if (!known) await db.exec(SESSION_SETTINGS);
      return await work(db);
    } catch (error) {
      await db.exec('ROLLBACK').catch(() => {});
      signal?.throwIfAborted();
      throw explainFailure(error, this.name);
    } finally {
      signal?.removeEventListener('abort', sever);
      client.release(db.hasFailed);
    }
  }

  async close(): Promise<void> {
    const closing = Promise.all([this.listener.close(), this.#pool.end()]);
    await Promise.race([closing, sleep(CLOSING_MS, undefined, { ref: false })]);
  }
}

function configFor({ types }: Driver, connectionString: string): ClientConfig {
  const parsers = new Map<number, (text: string) => unknown>([
    [types.builtins.INT8, Number],
    [types.builtins.TEXT, fromStored],
  ]);
  return {
    connectionString,
    fallback_application_name: 'plumbline-mcp-memory',
    connectionTimeoutMillis: PATIENCE_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: PATIENCE_MS,
    types: { getTypeParser: (oid: number) => parsers.get(oid) ?? types.getTypeParser(oid) },
  };
}

function nameOf({ Client }: Driver, connectionString: string): string {
  // Part of a password with a bare / or ? would be taken for the host or the database, and then be shown.
  const isValid = !/^\w+:\/\/[^/?]*(\/[^?]*|\?[^/]*|\?[^=]*)@|#/.test(connectionString);
  let fault = 'Write it as postgres://user:password@host:port/database, and percent-encode the password.';
  try {
    const { host, port, database = '' } = new Client({ connectionString });
    if (isValid) return `postgres://${host}:${port}/${database}`;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') fault = 'A certificate or key file that it names does not exist.';
  }
  throw new UsageError(`The database URL cannot be used. ${fault}`);
}
