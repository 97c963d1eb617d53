import { UserError } from '@plumbline-mcp/kit';
import { type Connection, SCHEMA } from './connection.ts';

/** "PLMB": the advisory lock under which one starting server migrates while the others wait. */
export const MIGRATION_LOCK = 0x504c4d42;

const TEXT = 'text COLLATE "C"';
// Every search reads the list of rows that are not yet indexed, so it is kept short.
const SHORT_PENDING_LIST = 'WITH (gin_pending_list_limit = 256)';

/**
 * Step N takes a database from version N to N + 1. A released step is never edited: add another.
 * A b-tree cannot hold a long name, so names are indexed by a hash or by their start. They are unique because
 * a graph has one writer at a time. queries.ts says why some indexes negate the graph.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE schema_version (version integer NOT NULL);
  INSERT INTO schema_version VALUES (0);

  CREATE TABLE graphs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, key ${TEXT} NOT NULL UNIQUE, subject ${TEXT},
    revision bigint NOT NULL DEFAULT 0,
    entities bigint NOT NULL DEFAULT 0, observations bigint NOT NULL DEFAULT 0, relations bigint NOT NULL DEFAULT 0,
    last_entity bigint NOT NULL DEFAULT 0, last_observation bigint NOT NULL DEFAULT 0,
    last_relation bigint NOT NULL DEFAULT 0);

  CREATE TABLE entities (
    graph bigint, id bigint, name ${TEXT} NOT NULL, loose_name ${TEXT} NOT NULL, type ${TEXT} NOT NULL,
    lowered ${TEXT} NOT NULL, extra ${TEXT}, created_at bigint NOT NULL, updated_at bigint NOT NULL,
    PRIMARY KEY (graph, id));
  CREATE INDEX entities_by_name ON entities (hashtextextended(name, graph));
  CREATE INDEX entities_by_loose_name ON entities ((-graph), left(loose_name, 200));
  CREATE INDEX entities_by_trigrams ON entities USING gin (lowered gin_trgm_ops) ${SHORT_PENDING_LIST};

  CREATE TABLE observations (
    graph bigint, id bigint, entity_id bigint NOT NULL, text ${TEXT} NOT NULL, lowered ${TEXT} NOT NULL,
    created_at bigint NOT NULL, updated_at bigint NOT NULL, PRIMARY KEY (graph, id));
  CREATE INDEX observations_by_entity ON observations ((-graph), entity_id, id);
  CREATE INDEX observations_by_trigrams ON observations USING gin (lowered gin_trgm_ops) ${SHORT_PENDING_LIST};

  CREATE TABLE words (graph bigint NOT NULL, scope ${TEXT} NOT NULL, id bigint NOT NULL, words tsvector NOT NULL);
  CREATE INDEX words_by_row ON words (graph, scope, id);
  CREATE INDEX words_by_word ON words USING gin (words) ${SHORT_PENDING_LIST};

  CREATE TABLE relations (
    graph bigint, id bigint, source ${TEXT} NOT NULL, target ${TEXT} NOT NULL, type ${TEXT} NOT NULL,
    extra ${TEXT}, created_at bigint NOT NULL, PRIMARY KEY (graph, id));
  CREATE INDEX relations_by_content ON relations (hashtextextended(source || target || type, graph));
  CREATE INDEX relations_by_source ON relations (hashtextextended(source, graph), id);
  CREATE INDEX relations_by_target ON relations (hashtextextended(target, graph), id);

  CREATE TABLE changes (
    graph bigint, id bigint, at bigint NOT NULL, action ${TEXT} NOT NULL, added bigint NOT NULL,
    removed bigint NOT NULL, PRIMARY KEY (graph, id));
  CREATE TABLE entries (
    graph bigint, change_id bigint, id bigint, effect ${TEXT} NOT NULL, kind ${TEXT} NOT NULL,
    row_id bigint NOT NULL, created_at bigint NOT NULL, name ${TEXT} NOT NULL, target ${TEXT},
    text ${TEXT} NOT NULL, extra ${TEXT}, PRIMARY KEY (graph, change_id, id));
  CREATE INDEX entries_that_rename ON entries (graph, change_id, id) WHERE effect = 'renamed';

  CREATE TABLE kept_lines (
    graph bigint, id bigint, bytes bytea NOT NULL, is_damaged boolean NOT NULL, PRIMARY KEY (graph, id));
  CREATE TABLE notes (graph bigint, key ${TEXT}, value ${TEXT} NOT NULL, PRIMARY KEY (graph, key));
  `,
];

export function refuseNewer(version: number, name: string, migrations = MIGRATIONS): void {
  if (version <= migrations.length) return;
  throw new UserError(
    `${name} was written by a newer version of this server (schema ${version}; this one reads up to ${migrations.length}), and was left untouched. Upgrade the server.`,
  );
}

/** Runs all the missing steps or none. Writes nothing to a database that is current. */
export async function migrate(db: Connection, name: string, migrations = MIGRATIONS): Promise<void> {
  await db.begin('READ COMMITTED');
  await db.exec(`SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`);
  const version = await usableVersion(db, name);
  refuseNewer(version, name, migrations);
  if (version < migrations.length) {
    // Every transaction reads this table first, so the lock waits for those of older servers.
    if (version > 0) await db.exec('LOCK TABLE schema_version');
    // IF NOT EXISTS would ask for the right to create schemas, even if there is nothing to create.
    const exists = await db.get('SELECT FROM pg_namespace WHERE nspname = $1', SCHEMA);
    if (!exists) await db.exec(`CREATE SCHEMA ${SCHEMA}`);
    // A schema that the user may not use is passed over in the search path, and the tables would land in the next.
    await db.exec(`SELECT to_regclass('${SCHEMA}.schema_version')`);
    // The extension may be there already, in any schema.
    await db.exec(`CREATE EXTENSION IF NOT EXISTS pg_trgm WITH SCHEMA ${SCHEMA};
      SELECT set_config('search_path', '${SCHEMA}, ' || extnamespace::regnamespace, true)
      FROM pg_extension WHERE extname = 'pg_trgm'`);
    for (const step of migrations.slice(version)) await db.exec(step);
    await db.exec(`UPDATE schema_version SET version = ${migrations.length}`);
  }
  await db.exec('COMMIT');
}

async function usableVersion(db: Connection, name: string): Promise<number> {
  const { encoding, tables } = (await db.get(
    `SELECT current_setting('server_encoding') AS encoding,
      ARRAY(SELECT tablename::text FROM pg_tables WHERE schemaname = '${SCHEMA}') AS tables`,
  )) as { encoding: string; tables: string[] };
  if (encoding !== 'UTF8') {
    throw new UserError(`${name} has the encoding ${encoding}. Create a database with ENCODING 'UTF8'.`);
  }
  if (tables.length === 0) return 0;
  const row =
    tables.includes('schema_version') &&
    (await db.get<{ version: number }>(`SELECT version FROM ${SCHEMA}.schema_version`));
  if (row) return row.version;
  throw new UserError(
    `The schema ${SCHEMA} of ${name} is damaged or is not a memory database, and was left untouched. Restore it from a backup, or name another database.`,
  );
}
