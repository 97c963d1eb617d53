import { isIPv6 } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import type { Client, ClientConfig } from 'pg';
import { DriverFailure } from './failures.ts';
import { fromStored } from './text.ts';
import { tlsChoices } from './tls.ts';
import { type Address, addressesOf, choose, parseUrl } from './url.ts';

export type Driver = typeof import('./pg.lazy.ts');

export const PATIENCE_MS = 10_000;

const IS_STANDBY = 'pg_is_in_recovery()';
const IS_READ_ONLY = "current_setting('transaction_read_only')::boolean";

/** For each target_session_attrs, what a host must satisfy. A second condition is tried if none does. */
const TARGETS = {
  any: ['true'],
  'read-write': [`NOT ${IS_READ_ONLY}`],
  'read-only': [IS_READ_ONLY],
  primary: [`NOT ${IS_STANDBY}`],
  standby: [IS_STANDBY],
  'prefer-standby': [IS_STANDBY, 'true'],
};

export interface Session {
  client: Client;
  /** False behind a pooler, where each transaction may run in another backend, which others use too. */
  isDirect: boolean;
}

/** Opens connections to a URL as libpq would: to the first of its hosts that answers and is of the kind wanted. */
export class Connector {
  /** The URL without credentials or options, for messages. */
  readonly name: string;
  /** How long it may take to try every host. */
  readonly timeoutMs: number;
  readonly #driver: Driver;
  readonly #config: ClientConfig;
  readonly #tlsChoices: (ConnectionOptions | false)[];
  readonly #target: string;
  readonly #conditions: string[];
  #addresses: Address[];

  constructor(driver: Driver, url: string, env: NodeJS.ProcessEnv) {
    const parameters = parseUrl(url, env);
    const { user, password, dbname, options, application_name, sslnegotiation } = parameters;
    const { statement_timeout, lock_timeout, query_timeout, connect_timeout } = parameters;
    const { types } = driver;
    const parsers = new Map<number, (text: string) => unknown>([
      [types.builtins.INT8, Number],
      [types.builtins.TEXT, fromStored],
    ]);
    const connectionTimeoutMillis =
      Number(connect_timeout) > 0 ? Number(connect_timeout) * 1000 : PATIENCE_MS;
    this.#driver = driver;
    this.#config = {
      ...{ user, password, database: dbname, options, application_name },
      sslnegotiation: sslnegotiation === 'direct' ? 'direct' : 'postgres',
      statement_timeout: Number(statement_timeout),
      lock_timeout: Number(lock_timeout),
      query_timeout: Number(query_timeout),
      fallback_application_name: 'plumbline-mcp-memory',
      connectionTimeoutMillis,
      keepAlive: true,
      keepAliveInitialDelayMillis: PATIENCE_MS,
      pipeline: true,
      types: { getTypeParser: (oid: number) => parsers.get(oid) ?? types.getTypeParser(oid) },
    };
    this.#addresses = addressesOf(parameters);
    this.#tlsChoices = tlsChoices(parameters, env);
    this.#target = parameters.target_session_attrs ?? 'any';
    this.#conditions = choose('target_session_attrs', this.#target, TARGETS);
    this.name = `postgres://${this.#addresses.map(format).join(',')}/${dbname ?? user ?? ''}`;
    this.timeoutMs = connectionTimeoutMillis * this.#addresses.length;
  }

  async connect(): Promise<Session> {
    const failures: DriverFailure[] = [];
    for (const condition of this.#conditions) {
      for (const address of this.#addresses) {
        try {
          const session = await this.#connectTo(address, condition);
          // The next connection need not wait again for a host that is down.
          this.#addresses = [...new Set([address, ...this.#addresses])];
          return session;
        } catch (error) {
          // A host that turns down the user or the certificate ends the search.
          if (!(error instanceof DriverFailure && error.isOutage)) throw error;
          failures.push(error);
        }
      }
    }
    throw DriverFailure.of(failures);
  }

  async #connectTo(address: Address, condition: string): Promise<Session> {
    const client = await this.#logIn(address);
    try {
      const text = `SELECT pg_backend_pid() AS pid, ${condition} AS "isWanted"`;
      const [{ pid, isWanted }] = (await client.query({ text, query_timeout: PATIENCE_MS })).rows;
      if (!isWanted) throw new Error(`${format(address)} does not fit target_session_attrs=${this.#target}`);
      // A pooler makes up the process id that it gives at login.
      return { client, isDirect: pid === client.processID };
    } catch (error) {
      void client.end();
      throw new DriverFailure(error);
    }
  }

  async #logIn(address: Address): Promise<Client> {
    const failures: DriverFailure[] = [];
    for (const ssl of address.host.startsWith('/') ? [false] : this.#tlsChoices) {
      const client = new this.#driver.Client({ ...this.#config, ...address, ssl });
      // Whoever uses the client learns of an error from its queries, or from a listener of its own.
      client.on('error', () => {});
      try {
        return await client.connect();
      } catch (error) {
        client.connection.stream.destroy();
        const failure = new DriverFailure(error);
        if (failure.isOutage) throw failure;
        failures.push(failure);
      }
    }
    throw DriverFailure.of(failures);
  }
}

const format = ({ host, port }: Address): string => `${isIPv6(host) ? `[${host}]` : host}:${port}`;
