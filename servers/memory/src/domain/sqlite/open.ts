import { closeSync, existsSync, mkdirSync, openSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, UserError, uptimeMs } from '@plumbline-mcp/kit';
import { Connection, type Driver, hasWalRace } from './driver.ts';
import { DamagedDatabase, isBusy } from './failures.ts';
import { MIGRATIONS, migrate, usableVersion } from './schema.ts';

/** Up to this size, checking every page is too quick to delay the start. */
const CHECKED_AT_START_BYTES = 1024 * 1024;
/** Up to this size the first write waits for that check. Beyond it, damage is found as pages are read. */
const CHECKED_BEFORE_WRITING_BYTES = 32 * 1024 * 1024;

const CHECKPOINT_BYTES = 8 * 1024 * 1024;

/** Long enough for another process to import a million entities. A call's own deadline comes sooner. */
const LOCK_PATIENCE_MS = 600_000;

/** Throws unless the database at `path` is ours, whole and not too new. Changes nothing. */
export function inspect(driver: Driver, path: string): { isMigrated: boolean; isCheckDue: boolean } {
  const stats = statSync(path);
  if (!stats.isFile()) throw new UserError(`${path} is not a file. Name a file with --database.`);
  // Closing a writable connection would fold a crashed process's log into a file that we may yet refuse.
  const db = new Connection(driver(path, existsSync(`${path}-wal`)));
  try {
    db.exec('PRAGMA busy_timeout = 10000');
    const isMigrated = usableVersion(db, path) === MIGRATIONS.length;
    if (stats.size <= CHECKED_AT_START_BYTES && db.value('PRAGMA quick_check(1)') !== 'ok') {
      throw new DamagedDatabase(path);
    }
    return {
      isMigrated,
      isCheckDue: stats.size > CHECKED_AT_START_BYTES && stats.size <= CHECKED_BEFORE_WRITING_BYTES,
    };
  } finally {
    db.close();
  }
}

/** SQLite gives its log files the mode of the database, so that has to be private from the first moment. */
export function createPrivately(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (existsSync(path)) return;
    throw new UserError(
      `Cannot create ${path} (${errorCode(error)}). Check its folder, or name another place with --database.`,
    );
  }
}

export async function openWriter(driver: Driver, path: string): Promise<Connection> {
  const db = new Connection(driver(path));
  try {
    // SQLite's own waiting would block the process, so whenUnlocked does it.
    db.exec('PRAGMA busy_timeout = 0');
    await whenUnlocked(() => {
      if (hasWalRace(db)) db.exec('PRAGMA wal_autocheckpoint = 0');
      db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
        PRAGMA cache_size = -16000; PRAGMA journal_size_limit = ${CHECKPOINT_BYTES - 1}`);
      if (usableVersion(db, path) < MIGRATIONS.length) migrate(db, path);
    });
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/**
 * Stands in for automatic checkpoints where SQLite has the WAL race. `writer` holds the write lock meanwhile, so
 * no connection can restart the log during the checkpoint.
 */
export function checkpointUnderLock(driver: Driver, path: string, writer: Connection): void {
  let db: Connection | undefined;
  try {
    if (statSync(`${path}-wal`).size < CHECKPOINT_BYTES) return;
    db = new Connection(driver(path));
    writer.run('BEGIN IMMEDIATE');
    db.exec('PRAGMA synchronous = FULL; PRAGMA wal_checkpoint(PASSIVE)');
  } catch {
    // The write is already durable, and the next one tries again.
  } finally {
    if (db) writer.rollBack();
    db?.close();
  }
}

export function openReader(driver: Driver, path: string): Connection {
  const db = new Connection(driver(path));
  db.exec('PRAGMA busy_timeout = 5000; PRAGMA query_only = ON; PRAGMA cache_size = -2000');
  return db;
}

export async function whenUnlocked(attempt: () => void, signal?: AbortSignal): Promise<void> {
  const start = uptimeMs();
  for (;;) {
    signal?.throwIfAborted();
    try {
      return attempt();
    } catch (error) {
      const waited = uptimeMs() - start;
      if (!isBusy(error) || waited > LOCK_PATIENCE_MS) throw error;
      await sleep(1 + Math.random() * Math.min(20, waited / 10));
    }
  }
}
