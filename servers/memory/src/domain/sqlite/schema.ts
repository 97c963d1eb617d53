import { UserError } from '@plumbline-mcp/kit';
import type { Connection } from './driver.ts';
import { DamagedDatabase } from './failures.ts';

/** "PLMB": tells our databases from those of other programs. */
const APPLICATION_ID = 0x504c4d42;

// The indexes hold no text and no positions. They only find candidates, which keeps them small and quick to write.
const INDEX = "content='', contentless_delete=1, detail=none";

/** Step N takes a database from version N to N + 1. A released step is never edited: add another. */
export const MIGRATIONS: readonly string[] = [
  `
  PRAGMA application_id = ${APPLICATION_ID};

  CREATE TABLE totals (revision INTEGER, entities INTEGER, observations INTEGER, relations INTEGER);
  INSERT INTO totals VALUES (0, 0, 0, 0);

  CREATE TABLE entities (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, loose_name TEXT NOT NULL,
    type TEXT NOT NULL, extra TEXT, created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL);
  CREATE INDEX entities_by_loose_name ON entities (loose_name);
  CREATE INDEX entities_by_type ON entities (type);

  CREATE TABLE observations (
    id INTEGER PRIMARY KEY AUTOINCREMENT, entity_id INTEGER NOT NULL,
    created_at INTEGER NOT NULL, updated_at INTEGER, text TEXT NOT NULL);
  CREATE INDEX observations_by_entity ON observations (entity_id);

  CREATE TABLE relations (
    id INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT NOT NULL, target TEXT NOT NULL, type TEXT NOT NULL,
    extra TEXT, created_at INTEGER NOT NULL, UNIQUE (source, target, type));
  CREATE INDEX relations_by_source ON relations (source);
  CREATE INDEX relations_by_target ON relations (target);

  CREATE TABLE changes (
    id INTEGER PRIMARY KEY, at INTEGER NOT NULL, action TEXT NOT NULL,
    added INTEGER NOT NULL, removed INTEGER NOT NULL);
  CREATE TABLE entries (
    id INTEGER PRIMARY KEY, change_id INTEGER NOT NULL, effect TEXT NOT NULL, kind TEXT NOT NULL,
    row_id INTEGER NOT NULL, created_at INTEGER NOT NULL, name TEXT NOT NULL, target TEXT, text TEXT NOT NULL,
    extra TEXT);
  CREATE INDEX entries_by_change ON entries (change_id);
  CREATE INDEX entries_that_rename ON entries (id) WHERE effect = 'renamed';

  CREATE TABLE kept_lines (id INTEGER PRIMARY KEY, bytes BLOB NOT NULL, is_damaged INTEGER NOT NULL);
  CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

  CREATE VIRTUAL TABLE entities_trigrams USING fts5(text, ${INDEX}, tokenize='trigram case_sensitive 1');
  CREATE VIRTUAL TABLE observations_trigrams USING fts5(text, ${INDEX}, tokenize='trigram case_sensitive 1');
  CREATE VIRTUAL TABLE entities_words USING fts5(text, ${INDEX}, tokenize='ascii');
  CREATE VIRTUAL TABLE observations_words USING fts5(text, ${INDEX}, tokenize='ascii');
  `,
];

/** The version of a database that we may use. Only reads. */
export function usableVersion(db: Connection, path: string, migrations = MIGRATIONS): number {
  // One statement, so that another process's first start cannot come between the three.
  const { owner, version, objects } = db.get(
    `SELECT application_id AS owner, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS objects
     FROM pragma_application_id, pragma_user_version`,
  ) as { owner: number; version: number; objects: number };
  if (owner !== APPLICATION_ID && (objects > 0 || version !== 0)) throw new DamagedDatabase(path);
  refuseNewer(version, path, migrations);
  return version;
}

export function refuseNewer(version: number, path: string, migrations = MIGRATIONS): void {
  if (version <= migrations.length) return;
  throw new UserError(
    `${path} was written by a newer version of this server (schema ${version}; this one reads up to ${migrations.length}), and was left untouched. Upgrade the server, or name another database with --database.`,
  );
}

/** Runs all the missing steps or none. */
export function migrate(db: Connection, path: string, migrations = MIGRATIONS): void {
  db.run('BEGIN IMMEDIATE');
  try {
    // Read under the lock, since another process may have just done this.
    for (const step of migrations.slice(usableVersion(db, path, migrations))) db.exec(step);
    db.exec(`PRAGMA user_version = ${migrations.length}; COMMIT`);
  } catch (error) {
    db.rollBack();
    throw error;
  }
}
