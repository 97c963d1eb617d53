import { existsSync, rmSync } from 'node:fs';
import { Connection, loadDriver } from '../../domain/sqlite/driver.ts';
import { isBusy } from '../../domain/sqlite/failures.ts';
import { createPrivately, whenUnlocked } from '../../domain/sqlite/open.ts';
import type { VectorRow, VectorTable } from './types.ts';

const VERSION = 1;
const GIVEN = '(SELECT value FROM json_each(?))';

/** A database of its own beside the graph's. It is opened for each use, so there is nothing to close. */
export class SqliteVectors implements VectorTable {
  readonly #path: string;
  #model = '';

  constructor(path: string) {
    this.#path = path;
  }

  async open(model: string): Promise<void> {
    this.#model = model;
    await this.#use((db) => db.run('DELETE FROM vectors WHERE model <> ?', model));
  }

  async stamps(): Promise<Map<number, number>> {
    if (!existsSync(this.#path)) return new Map();
    const rows = await this.#use((db) => db.all<VectorRow>('SELECT id, stamp FROM vectors'));
    return new Map(rows.map(({ id, stamp }) => [id, stamp]));
  }

  async get(ids: number[]): Promise<VectorRow[]> {
    const sql = `SELECT id, stamp, vector FROM vectors WHERE model = ? AND id IN ${GIVEN}`;
    const rows = await this.#use((db) => db.all<VectorRow>(sql, this.#model, JSON.stringify(ids)));
    return rows.map((row) => ({ ...row, vector: new Int8Array(row.vector) }));
  }

  async put(rows: VectorRow[]): Promise<void> {
    const sql = 'INSERT OR REPLACE INTO vectors (id, model, stamp, vector) VALUES (?, ?, ?, ?)';
    await this.#use((db) => {
      db.run('BEGIN IMMEDIATE');
      for (const { id, stamp, vector } of rows) db.run(sql, id, this.#model, stamp, new Uint8Array(vector));
      db.run('COMMIT');
    });
  }

  async remove(ids: number[]): Promise<void> {
    await this.#use((db) => db.run(`DELETE FROM vectors WHERE id IN ${GIVEN}`, JSON.stringify(ids)));
  }

  /** All of it can be made again, so a file that is damaged or of another version is thrown away. */
  async #use<Result>(work: (db: Connection) => Result): Promise<Result> {
    let result: Result | undefined;
    const attempt = (): void => {
      createPrivately(this.#path);
      const db = new Connection(loadDriver()(this.#path));
      try {
        db.exec('PRAGMA busy_timeout = 0; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON');
        if (db.value('PRAGMA user_version') !== VERSION) {
          db.exec(`BEGIN IMMEDIATE; DROP TABLE IF EXISTS vectors;
            CREATE TABLE vectors (id INTEGER PRIMARY KEY, model TEXT NOT NULL, stamp INTEGER NOT NULL, vector BLOB NOT NULL);
            PRAGMA user_version = ${VERSION}; COMMIT`);
        }
        result = work(db);
      } finally {
        db.close();
      }
    };
    await whenUnlocked(attempt).catch((error) => {
      if (isBusy(error)) throw error;
      rmSync(this.#path, { force: true });
      return whenUnlocked(attempt);
    });
    return result as Result;
  }
}
