import { parentPort, workerData } from 'node:worker_threads';
import { Connection, loadDriver } from './driver.ts';
import { INDEX_TABLES } from './indexes.ts';

/** Deleted text lingers in three places: old index segments, free pages, and the write-ahead log. */
function wipe(path: string): string | undefined {
  const db = new Connection(loadDriver()(path));
  try {
    db.exec('PRAGMA busy_timeout = 30000; PRAGMA synchronous = FULL');
    for (const table of INDEX_TABLES) db.exec(`INSERT INTO ${table} (${table}) VALUES ('optimize')`);
    db.exec('VACUUM');
    return db.value('PRAGMA wal_checkpoint(TRUNCATE)') === 0 ? undefined : 'another process is reading it';
  } catch (error) {
    return (error as Error).message;
  } finally {
    db.close();
  }
}

parentPort?.postMessage(wipe(workerData));
