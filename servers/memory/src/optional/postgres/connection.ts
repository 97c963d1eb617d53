import type { Client, QueryConfig } from 'pg';
import { DriverFailure } from './failures.ts';
import { toStored } from './text.ts';

export type Value = string | number | boolean | Uint8Array | null | string[] | number[];

/** Statements that may be on their way before the sender has to wait. */
const MAX_UNANSWERED = 256;

const encode = (value: unknown): unknown =>
  typeof value === 'string' ? toStored(value) : Array.isArray(value) ? value.map(encode) : value;

/** A pipelined connection that prepares each statement once. */
export class Connection {
  readonly #client: Client;
  readonly #names = new Map<string, string>();
  #unanswered: Promise<unknown>[] = [];
  /** The first failure. Those after it only say that the transaction is aborted. */
  #failure: DriverFailure | undefined;

  constructor(client: Client) {
    this.#client = client;
    client.on('error', (error) => {
      this.#failure ??= new DriverFailure(error);
    });
  }

  /** Such a connection is closed, not used again. */
  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  all<Row>(text: string, ...values: Value[]): Promise<Row[]> {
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
  sever(): void {
    this.#failure ??= new DriverFailure(new Error('it did not answer in time'));
    this.#client.connection.stream.destroy();
  }

  async #query<Row>(query: QueryConfig): Promise<Row[]> {
    if (this.#failure) throw this.#failure;
    try {
      return (await this.#client.query(query)).rows;
    } catch (error) {
      this.#failure ??= new DriverFailure(error);
      throw this.#failure;
    }
  }
}
