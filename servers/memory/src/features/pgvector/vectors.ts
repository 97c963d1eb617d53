import type { VectorRow, VectorSearch, VectorTable } from '../embeddings/types.ts';
import type { Value } from '../postgres/connection.ts';
import type { Database } from '../postgres/database.ts';
import { MIGRATION_LOCK } from '../postgres/schema.ts';

/**
 * A graph's vectors, in pgvector's type where that extension can be had and otherwise as text in the same form.
 * The table is derived data and no part of the schema's version: dropping it only makes the servers fill it again.
 */
export class PostgresVectors implements VectorTable {
  search: VectorSearch | undefined;
  readonly #database: Database;
  readonly #graph: string;
  #model = '';
  #type = 'text';

  constructor(database: Database, graph: string) {
    this.#database = database;
    this.#graph = graph;
  }

  async open(model: string): Promise<void> {
    this.#model = model;
    const column = await this.#database.transaction(async (db) => {
      await db.exec(`DO $$ BEGIN
        PERFORM pg_advisory_xact_lock(${MIGRATION_LOCK});
        IF to_regclass('vectors_v1') IS NOT NULL THEN RETURN; END IF;
        BEGIN CREATE EXTENSION IF NOT EXISTS vector; EXCEPTION WHEN OTHERS THEN NULL; END;
        EXECUTE format('CREATE TABLE vectors_v1 (graph text, id bigint, model text NOT NULL, stamp bigint NOT NULL,
          vector %s NOT NULL, PRIMARY KEY (graph, id))',
          coalesce((SELECT extnamespace::regnamespace || '.vector' FROM pg_extension WHERE extname = 'vector'), 'text'));
        END $$`);
      return db.get<{ schema: string }>(`SELECT typnamespace::regnamespace::text AS schema FROM pg_attribute
        JOIN pg_type t ON t.oid = atttypid WHERE attrelid = 'vectors_v1'::regclass AND typname = 'vector'`);
    });
    await this.#query('DELETE FROM vectors_v1 WHERE graph = $1 AND model <> $2', model);
    if (!column) return;
    this.#type = `${column.schema}.vector`;
    const sql = `SELECT id, ${column.schema}.cosine_distance(vector, $3::${this.#type}) AS distance FROM vectors_v1
      WHERE graph = $1 AND model = $2 AND ($5::bigint[] IS NULL OR id = ANY ($5)) ORDER BY distance LIMIT $4`;
    this.search = {
      nearest: async (query, limit, among) => {
        const values = [model, JSON.stringify(query), limit, among ? [...among] : null];
        const rows = await this.#query<{ id: number; distance: number }>(sql, ...values);
        return new Map(rows.map(({ id, distance }) => [id, 1 - distance || 0]));
      },
    };
  }

  async stamps(): Promise<Map<number, number>> {
    const exists = await this.#database.transaction((db) =>
      db.get("SELECT 1 WHERE to_regclass('vectors_v1') IS NOT NULL"),
    );
    const rows = exists
      ? await this.#query<VectorRow>('SELECT id, stamp FROM vectors_v1 WHERE graph = $1')
      : [];
    return new Map(rows.map(({ id, stamp }) => [id, stamp]));
  }

  async get(ids: number[]): Promise<VectorRow[]> {
    const sql =
      'SELECT id, stamp, vector::text FROM vectors_v1 WHERE graph = $1 AND model = $2 AND id = ANY ($3)';
    const rows = await this.#query<{ id: number; stamp: number; vector: string }>(sql, this.#model, ids);
    return rows.map((row) => ({ ...row, vector: Int8Array.from(JSON.parse(row.vector)) }));
  }

  async put(rows: VectorRow[]): Promise<void> {
    await this.#query(
      `INSERT INTO vectors_v1 (graph, model, id, stamp, vector)
        SELECT $1, $2, id, stamp, vector::${this.#type} FROM unnest($3::bigint[], $4::bigint[], $5::text[]) given (id, stamp, vector)
        ON CONFLICT (graph, id) DO UPDATE SET (model, stamp, vector) = ($2, excluded.stamp, excluded.vector)`,
      ...[
        this.#model,
        rows.map(({ id }) => id),
        rows.map(({ stamp }) => stamp),
        rows.map(({ vector }) => `[${vector}]`),
      ],
    );
  }

  async remove(ids: number[]): Promise<void> {
    await this.#query('DELETE FROM vectors_v1 WHERE graph = $1 AND id = ANY ($2)', ids);
  }

  #query<Row>(sql: string, ...values: Value[]): Promise<Row[]> {
    return this.#database.transaction((db) => db.allUnprepared<Row>(sql, this.#graph, ...values));
  }
}
