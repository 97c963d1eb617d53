import { parentPort, workerData } from 'node:worker_threads';
import { Connection, loadDriver } from './driver.ts';
import { DamagedDatabase, explainFailure } from './failures.ts';
import { INDEX_TABLES, optimize } from './indexes.ts';

// Work that reads or rewrites the whole file in one statement, and so would stall the server's own thread.

const TASKS = {
  check(db: Connection, path: string): void {
    if (db.value('PRAGMA quick_check(1)') !== 'ok') throw new DamagedDatabase(path);
  },

  /** Deleted text lingers in three places: old index segments, free pages, and the write-ahead log. */
  wipe(db: Connection): void {
    db.exec('PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 0');
    for (const table of INDEX_TABLES) db.exec(optimize(table));
    db.exec('VACUUM');
    if (db.value('PRAGMA wal_checkpoint(TRUNCATE)') !== 0) throw new Error('another process is reading it');
  },
};

export interface Upkeep {
  task: keyof typeof TASKS;
  path: string;
}

export type Failure = { message: string; isDamage: boolean } | undefined;

function run({ task, path }: Upkeep): Failure {
  const db = new Connection(loadDriver()(path));
  try {
    db.exec('PRAGMA busy_timeout = 30000');
    TASKS[task](db, path);
    return undefined;
  } catch (error) {
    return {
      message: (error as Error).message,
      isDamage: explainFailure(error, path) instanceof DamagedDatabase,
    };
  } finally {
    db.close();
  }
}

parentPort?.postMessage(run(workerData));
