import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, QueryConfig } from 'pg';
import { requestCancel } from './cancel.ts';
import type { Session } from './connector.ts';
import { DriverFailure } from './failures.ts';
import { toStored } from './text.ts';

export type Value = string | number | boolean | Uint8Array | null | string[] | number[];
export type Mode = 'READ COMMITTED' | 'REPEATABLE READ READ ONLY';

/** Statements that may be on their way before the sender has to wait. */
const MAX_UNANSWERED = 256;

const CANCEL_PATIENCE_MS = 2000;
const CANCEL_RETRY_MS = 50;

export const SCHEMA = 'plumbline_memory';

/**
 * Every statement has an index, and a plan that was made for a new table must not outlast its growth.
 * A replica that freezes in a transaction loses its lock. A commit is acknowledged only once it is on disk.
 * All are local to the transaction, since a pooler gives the session to someone else after it.
 */
const SETTINGS = `SET LOCAL search_path = ${SCHEMA}; SET LOCAL enable_seqscan = off; SET LOCAL jit = off;
  SET LOCAL idle_in_transaction_session_timeout = '60s'`;
const DURABILITY = `SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'`;

const encode = (value: unknown): unknown =>
  typeof value === 'string' ? toStored(value) : Array.isArray(value) ? value.map(encode) : value;

/** A pipelined connection. It prepares each statement once, unless it goes through a pooler. */
export class Connection {
  readonly isDirect: boolean;
  readonly #client: Client;
  readonly #names = new Map<string, string>();
  readonly #unanswered: Promise<unknown>[] = [];
  #running = 0;
  /** The first failure. Those after it only say that the transaction is aborted. */
  #failure: DriverFailure | undefined;

  constructor({ client, isDirect }: Session) {
    this.isDirect = isDirect;
    this.#client = client;
    client.on('error', (error) => {
      this.#failure ??= new DriverFailure(error);
    });
  }

  /** Such a connection is closed, not used again. */
  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  /** Tables are found only inside a transaction. */
  begin(mode: Mode): Promise<void> {
    return this.exec(
      `BEGIN ISOLATION LEVEL ${mode}; ${SETTINGS}; ${mode === 'READ COMMITTED' ? DURABILITY : ''}`,
    );
  }

  all<Row>(text: string, ...values: Value[]): Promise<Row[]> {
    if (!this.isDirect) return this.allUnprepared(text, ...values);
    const name = this.#names.get(text) ?? `s${this.#names.size}`;
    this.#names.set(text, name);
    return this.#query({ name, text, values: values.map(encode) });
  }

  async get<Row>(text: string, ...values: Value[]): Promise<Row | undefined> {
    return (await this.all<Row>(text, ...values))[0];
  }

  /** For a search, whose best plan depends on what is searched for. */
  allUnprepared<Row>(text: string, ...values: Value[]): Promise<Row[]> {
    return this.#query({ text, values: values.map(encode) });
  }

  /** Runs statements that take no values. */
  async exec(text: string): Promise<void> {
    await this.#query({ text });
  }

  /** Does not wait for the answer. A failure shows in the next query, or in `drain`. */
  async send(text: string, ...values: Value[]): Promise<void> {
    const waiting = this.#unanswered.push(this.all(text, ...values).catch(() => {}));
    if (waiting >= MAX_UNANSWERED) await this.drain();
  }

  async drain(): Promise<void> {
    await Promise.all(this.#unanswered.splice(0));
    if (this.#failure) throw this.#failure;
  }

  /** Fails all that waits for an answer. The server rolls back. */
  async cancel(): Promise<void> {
    this.#failure ??= new DriverFailure(new Error('it did not answer in time'));
    // A backend that waits for a lock does not notice a closed socket, and ignores a request between statements.
    const deadline = AbortSignal.timeout(CANCEL_PATIENCE_MS);
    while (this.#running > 0 && !deadline.aborted) {
      await requestCancel(this.#client, deadline);
      await sleep(CANCEL_RETRY_MS);
    }
    this.#client.connection.stream.destroy();
  }

  close(): Promise<void> {
    return this.#client.end();
  }

  async #query<Row>(query: QueryConfig): Promise<Row[]> {
    if (this.#failure) throw this.#failure;
    this.#running++;
    try {
      return (await this.#client.query(query)).rows;
    } catch (error) {
      this.#failure ??= new DriverFailure(error);
      throw this.#failure;
    } finally {
      this.#running--;
    }
  }
}
