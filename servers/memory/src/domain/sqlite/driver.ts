import { createRequire } from 'node:module';
import { UserError } from '@plumbline-mcp/kit';

export type Value = string | number | Uint8Array | null;

/** What better-sqlite3 and node:sqlite have in common. */
interface Database {
  prepare(sql: string): Statement;
  exec(sql: string): void;
  close(): void;
}

interface Statement {
  get(...values: Value[]): unknown;
  all(...values: Value[]): unknown[];
  run(...values: Value[]): { changes: number; lastInsertRowid: number };
}

export type Driver = ((path: string, readOnly?: boolean) => Database) & { cutsText?: boolean };

/** Before this version, a checkpoint at the moment of another connection's write can damage the database. */
const FIXED_WAL_RACE = '3.51.3';

/** For comparing versions. A numeric `localeCompare` would load Node's collation data in the first call. */
const sortable = (version: string): string => version.replaceAll(/\d+/g, (part) => part.padStart(4, '0'));

export const hasWalRace = (db: Connection): boolean =>
  sortable(db.value<string>('SELECT sqlite_version()')) < sortable(FIXED_WAL_RACE);

/** The version in use, with the faults of it that are worked around. */
export function describeSqlite(): string {
  const driver = loadDriver();
  const db = new Connection(driver(':memory:'));
  const faults = [driver.cutsText && 'cuts text at a NUL', hasWalRace(db) && 'has the WAL race'].filter(
    Boolean,
  );
  const version = db.value<string>('SELECT sqlite_version()');
  db.close();
  return faults.length > 0
    ? `${version}, which ${faults.join(' and ')}; the server works around that`
    : version;
}

export function loadDriver(): Driver {
  const driver = loadAddon() ?? loadBuiltIn();
  if (driver) return driver;
  throw new UserError(
    'The memory server needs SQLite, so run it on Node 22.16 or later, or run "npm rebuild better-sqlite3" where it is installed.',
  );
}

function loadAddon(): Driver | undefined {
  return ifItWorks(() => {
    const load = createRequire(import.meta.url);
    // Version 13 crashes an older Node instead of throwing.
    if (
      Number(process.versions.napi) < 10 &&
      !load('better-sqlite3/package.json').version.startsWith('12.')
    ) {
      throw new Error('better-sqlite3 is too new for this Node');
    }
    const Addon = load('better-sqlite3');
    return (path, readonly = false) => new Addon(path, { readonly });
  });
}

function loadBuiltIn(): Driver | undefined {
  const { emitWarning } = process;
  // Some versions call the module experimental on stderr, which holds only JSON lines.
  process.emitWarning = () => {};
  const driver = ifItWorks(() => {
    const { DatabaseSync } = createRequire(import.meta.url)('node:sqlite');
    // Early builds came without full-text search.
    const probe = new DatabaseSync(':memory:');
    probe.exec('CREATE VIRTUAL TABLE probe USING fts5(text)');
    const cutsText = probe.prepare("SELECT 'a' || char(0) AS text").get().text.length === 1;
    probe.close();
    const open = (path: string, readOnly = false) => new DatabaseSync(path, { readOnly });
    return cutsText
      ? Object.assign((path: string, readOnly = false) => withWholeText(open(path, readOnly)), { cutsText })
      : open;
  });
  process.emitWarning = emitWarning;
  return driver;
}

/** Node 22 reads text only up to a NUL, so each query is wrapped to return its text as JSON. */
function withWholeText(database: Database): Database {
  const decode = (row: unknown) =>
    row &&
    Object.fromEntries(
      Object.entries(row).map(([name, value]) => [
        name,
        typeof value === 'string' ? JSON.parse(value) : value,
      ]),
    );
  return {
    exec: (sql) => database.exec(sql),
    close: () => database.close(),
    prepare(sql) {
      const plain = database.prepare(sql) as Statement & { columns(): { name: string }[] };
      if (!/^(SELECT|WITH)\b/.test(sql)) return plain;
      const names = plain.columns().map(({ name }) => `"${name}"`);
      const fields = names.map(
        (name) => `iif(typeof(${name}) = 'text', json_quote(${name} || ''), ${name}) AS ${name}`,
      );
      const wrapped = database.prepare(`WITH result (${names}) AS (${sql}) SELECT ${fields} FROM result`);
      return {
        get: (...values) => decode(wrapped.get(...values)),
        all: (...values) => wrapped.all(...values).map(decode),
        run: (...values) => plain.run(...values),
      };
    },
  };
}

function ifItWorks(load: () => Driver): Driver | undefined {
  try {
    const driver = load();
    driver(':memory:').close();
    return driver;
  } catch {
    return undefined;
  }
}

/** A connection that prepares each statement once. */
export class Connection {
  readonly #database: Database;
  readonly #statements = new Map<string, Statement>();

  constructor(database: Database) {
    this.#database = database;
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  /** The first column of the first row. */
  value<Result>(sql: string, ...values: Value[]): Result {
    return Object.values(this.get<object>(sql, ...values) ?? {})[0];
  }

  /** The first column of every row. */
  column<Result>(sql: string, ...values: Value[]): Result[] {
    return this.all<object>(sql, ...values).map((row) => Object.values(row)[0]);
  }

  run(sql: string, ...values: Value[]): { changes: number; lastInsertRowid: number } {
    return this.#prepare(sql).run(...values);
  }

  exec(sql: string): void {
    this.#database.exec(sql);
  }

  rollBack(): void {
    try {
      this.run('ROLLBACK');
    } catch {
      // After a full disk, SQLite has rolled back by itself.
    }
  }

  close(): void {
    this.#database.close();
  }

  #prepare(sql: string): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#database.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
