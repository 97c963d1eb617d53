// Earlier releases kept the database beside the file, where a sync program copies it between machines.
import {
  closeSync,
  cpSync,
  existsSync,
  fsyncSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { errorCode, type Log } from '@plumbline-mcp/kit';
import { Connection, loadDriver } from '../../domain/sqlite/driver.ts';
import { DamagedDatabase, explainFailure, isBusy } from '../../domain/sqlite/failures.ts';
import { createPrivately, inspect } from '../../domain/sqlite/open.ts';

/** Moves the database `old` to `home`, with its subjects and vectors. Returns the one to use. */
export function moveDatabase(old: string, home: string, log: Log): string {
  if (!existsSync(old) && !existsSync(`${old}.subjects`)) return home;
  // Servers that start together take turns. SQLite's lock ends with its process, as a plain file would not.
  createPrivately(`${home}.lock`);
  const lock = new Connection(loadDriver()(`${home}.lock`));
  try {
    lock.exec('PRAGMA busy_timeout = 600000; BEGIN EXCLUSIVE');
    const isMovable = existsSync(old) && !existsSync(home) && closeLog(old);
    for (const suffix of isMovable ? ['.subjects', '.vectors', ''] : ['.subjects'])
      if (existsSync(old + suffix) && !existsSync(home + suffix)) move(old + suffix, home + suffix);
    if (isMovable) log('info', 'moved the database', { from: old, to: home });
    else if (existsSync(old)) log('warning', `${old} is damaged or was copied here, and is not used.`);
    return home;
  } catch (error) {
    if (!isBusy(error)) throw explainFailure(error, old);
    log('warning', `${old} is in use by another server, and moves at a later start.`);
    return old;
  } finally {
    lock.close();
  }
}

/** Folds the log into the database, which SQLite refuses while another server has it open. False if it is damaged. */
function closeLog(path: string): boolean {
  let db: Connection | undefined;
  try {
    inspect(loadDriver(), path);
    db = new Connection(loadDriver()(path));
    db.exec('PRAGMA busy_timeout = 0');
    if (db.value('PRAGMA quick_check(1)') !== 'ok') return false;
    db.exec('PRAGMA journal_mode = DELETE; PRAGMA secure_delete = ON');
    // A guess at a purged fact could be tested against the hashes in this note.
    if (db.value('PRAGMA user_version')) db.exec("DELETE FROM notes WHERE key = 'purged'");
    return true;
  } catch (error) {
    if (explainFailure(error, path) instanceof DamagedDatabase) return false;
    throw error;
  } finally {
    db?.close();
  }
}

function move(from: string, to: string): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    const draft = `${to}.tmp`;
    cpSync(from, draft, { recursive: true });
    for (const name of statSync(draft).isFile() ? [''] : readdirSync(draft)) {
      const copy = openSync(join(draft, name), 'r+');
      fsyncSync(copy);
      closeSync(copy);
    }
    renameSync(draft, to);
    rmSync(from, { recursive: true });
  }
}
