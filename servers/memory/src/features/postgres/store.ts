import { setTimeout as sleep } from 'node:timers/promises';
import { Pace, UserError } from '@plumbline-mcp/kit';
import { graphKey } from '../../domain/graph-key.ts';
import { SLICE_MS } from '../../domain/limits.ts';
import { behindWrites } from '../../domain/sql.ts';
import type { Reader, Store, Writer } from '../../domain/store.ts';
import { type Connection, type Mode, SCHEMA } from './connection.ts';
import type { Database } from './database.ts';
import { explainFailure } from './failures.ts';
import { CHANNEL } from './listener.ts';
import { type GraphState, PostgresReader } from './reader.ts';
import { refuseNewer } from './schema.ts';
import { PostgresWriter } from './writer.ts';

const READINESS_MS = 2000;

const GRAPH = `SELECT id,
    json_build_object('revision', revision, 'entities', entities, 'observations', observations,
      'relations', relations) AS totals,
    json_build_object('entities', last_entity, 'observations', last_observation,
      'relations', last_relation) AS "lastIds"
  FROM graphs WHERE key = $1`;

const NOTHING = { entities: 0, observations: 0, relations: 0 };
/** A graph has no row until its first write. */
const UNWRITTEN: GraphState = { id: 0, totals: { revision: 0, ...NOTHING }, lastIds: NOTHING };

/** One graph of a database. It holds nothing open, so one can be made for each call. */
export class PostgresStore implements Store {
  readonly #database: Database;
  readonly #subject: string | undefined;
  readonly #key: string;

  constructor(database: Database, subject: string | undefined) {
    this.#database = database;
    this.#subject = subject;
    this.#key = subject === undefined ? 'shared' : graphKey(subject);
  }

  async read<Result>(work: (graph: Reader) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const writing = this.#database.writes.settled(this.#key);
    if (writing) await behindWrites(writing);
    return this.#database.use(async (db) => {
      const graph = await this.#begin(db, 'REPEATABLE READ READ ONLY', GRAPH);
      const result = await work(
        new PostgresReader(db, graph ?? UNWRITTEN, new Pace({ signal }, SLICE_MS).rest),
      );
      await db.exec('COMMIT');
      return result;
    }, signal);
  }

  /** Writes queue here as well as at the graph's lock, so that one busy graph takes only one connection. */
  write<Result>(work: (graph: Writer) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return this.#database.writes.run(this.#key, () =>
      this.#database.use((db) => this.#transact(db, work, signal), signal),
    );
  }

  watch(changed: () => void): Promise<() => void> {
    return this.#database.changes.watch(this.#key, changed).catch((error) => {
      throw explainFailure(error, this.#database.name);
    });
  }

  /** Not VACUUM FULL, which would let one subject lock out all the others. */
  async wipe(): Promise<void> {
    const tables = ['entities', 'observations', 'words', 'relations', 'entries'];
    const sql = `VACUUM (ANALYZE, INDEX_CLEANUP ON) ${tables.map((table) => `${SCHEMA}.${table}`).join(', ')}`;
    try {
      await this.#database.use((db) => db.exec(sql));
    } catch (cause) {
      const message = `The facts are out of the graph, but ${this.#database.name} could not be vacuumed. Repeat the call.`;
      throw new UserError(message, { cause });
    }
  }

  /** The connections are the database's. */
  async close(): Promise<void> {}

  isReady(): Promise<boolean> {
    const answer = this.read(async () => true, AbortSignal.timeout(READINESS_MS)).catch(() => false);
    return Promise.race([answer, sleep(READINESS_MS, false, { ref: false })]);
  }

  async #transact<Result>(db: Connection, work: (graph: Writer) => Promise<Result>, signal?: AbortSignal) {
    const locking = `${GRAPH} FOR UPDATE`;
    let graph = await this.#begin(db, 'READ COMMITTED', locking);
    if (!graph) {
      const insertion = 'INSERT INTO graphs (key, subject) VALUES ($1, $2) ON CONFLICT DO NOTHING';
      await db.send(insertion, this.#key, this.#subject ?? null);
      graph = (await db.get(locking, this.#key)) as GraphState;
    }
    const writer = new PostgresWriter(db, graph, new Pace({ signal }, SLICE_MS).rest);
    const result = await work(writer);
    if (writer.hasChanged) {
      await writer.saveTotals();
      await db.send('SELECT pg_notify($1, $2)', CHANNEL, this.#key);
    }
    // COMMIT after a failed statement would roll back and yet succeed.
    await db.drain();
    await db.exec('COMMIT').catch((error) => {
      throw explainFailure(error, this.#database.name, true);
    });
    return result;
  }

  async #begin(db: Connection, mode: Mode, sql: string): Promise<GraphState | undefined> {
    const [, schema, graph] = await Promise.all([
      db.begin(mode),
      db.get<{ version: number }>('SELECT version FROM schema_version'),
      db.get<GraphState>(sql, this.#key),
    ]);
    refuseNewer(schema?.version ?? 0, this.#database.name);
    return graph;
  }
}
