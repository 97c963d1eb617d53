import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Pace, UserError } from '@plumbline-mcp/kit';
import { SLICE_MS } from '../limits.ts';
import { behindWrites } from '../sql.ts';
import type { Reader, Store, Writer } from '../store.ts';
import { type Connection, hasWalRace, loadDriver } from './driver.ts';
import { DamagedDatabase, explainFailure } from './failures.ts';
import {
  checkpointUnderLock,
  createPrivately,
  inspect,
  openReader,
  openWriter,
  whenUnlocked,
} from './open.ts';
import { Pool } from './pool.ts';
import { SqliteReader } from './reader.ts';
import { refuseNewer } from './schema.ts';
import type { Failure, Upkeep } from './upkeep.worker.ts';
import { SqliteWriter } from './writer.ts';

const READERS = 8;
const POLL_MS = 200;
const CHECK_DELAY_MS = 500;

export class SqliteStore implements Store {
  readonly #path: string;
  readonly #writer: Pool;
  readonly #readers: Pool;
  /** Each watcher with the revision that it last heard of. */
  readonly #watchers = new Map<() => void, number>();
  #poll: NodeJS.Timeout | undefined;
  readonly #driver = loadDriver();
  #hasWalRace: boolean | undefined;
  #isMigrated = false;
  #isCheckDue = false;
  #check: Promise<Failure> | undefined;
  #checkTimer: NodeJS.Timeout | undefined;
  /** Once damage has shown, nothing more is written. */
  #damage: DamagedDatabase | undefined;

  /** Refuses at once what cannot be used. Tables are made on first use, which keeps the start quick. */
  constructor(path: string) {
    const driver = this.#driver;
    this.#path = path;
    try {
      if (existsSync(path))
        ({ isMigrated: this.#isMigrated, isCheckDue: this.#isCheckDue } = inspect(driver, path));
      else createPrivately(path);
    } catch (error) {
      throw explainFailure(error, path);
    }
    // Ahead of the first write, which has to wait for it. A failure here is reported by that write.
    if (this.#isCheckDue)
      this.#checkTimer = setTimeout(() => this.#refuseIfDamaged().catch(() => {}), CHECK_DELAY_MS).unref();
    this.#writer = new Pool(1, () => openWriter(driver, path));
    this.#readers = new Pool(READERS, () => openReader(driver, path));
  }

  async read<Result>(work: (graph: Reader) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    if (!this.#isMigrated) await this.#use(this.#writer, async () => {});
    else if (this.#writer.isBusy) await behindWrites(this.#writer.settled());
    return this.#use(this.#readers, async (db) => {
      signal?.throwIfAborted();
      db.run('BEGIN');
      try {
        return await work(new SqliteReader(db, new Pace({ signal }, SLICE_MS).rest));
      } finally {
        db.rollBack();
      }
    });
  }

  async write<Result>(work: (graph: Writer) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const result = await this.#use(this.#writer, async (db) => {
      await this.#refuseIfDamaged();
      await whenUnlocked(() => db.run('BEGIN IMMEDIATE'), signal);
      try {
        refuseNewer(db.value('PRAGMA user_version'), this.#path);
        const writer = new SqliteWriter(db, new Pace({ signal }, SLICE_MS).rest);
        const done = await work(writer);
        await writer.finish();
        signal?.throwIfAborted();
        db.run('COMMIT');
        this.#hasWalRace ??= hasWalRace(db);
        if (this.#hasWalRace) checkpointUnderLock(this.#driver, this.#path, db);
        return done;
      } catch (error) {
        db.rollBack();
        throw error;
      }
    });
    if (this.#watchers.size > 0) this.#tellWatchers();
    return result;
  }

  async watch(changed: () => void): Promise<() => void> {
    const watcher = (): void => changed();
    this.#watchers.set(watcher, await this.#revision());
    // SQLite has no way to tell one process of another's writes.
    this.#poll ??= setInterval(() => this.#tellWatchers(), POLL_MS).unref();
    return () => {
      this.#watchers.delete(watcher);
      if (this.#watchers.size > 0) return;
      clearInterval(this.#poll);
      this.#poll = undefined;
    };
  }

  wipe(): Promise<void> {
    return this.#use(this.#writer, async () => {
      const failure = await this.#upkeep('wipe');
      if (!failure) return;
      throw new UserError(
        `The facts are out of the graph, but traces may remain in ${this.#path} (${failure.message}). Repeat the call to wipe them.`,
      );
    });
  }

  async close(): Promise<void> {
    clearInterval(this.#poll);
    clearTimeout(this.#checkTimer);
    await this.#check?.catch(() => {});
    this.#watchers.clear();
    await this.#readers.close();
    await this.#writer.close();
  }

  async #use<Result>(pool: Pool, work: (db: Connection) => Promise<Result>): Promise<Result> {
    try {
      return await pool.use((db) => {
        this.#isMigrated = true;
        return work(db);
      });
    } catch (error) {
      const explained = explainFailure(error, this.#path);
      if (explained instanceof DamagedDatabase) this.#damage = explained;
      throw explained;
    }
  }

  async #upkeep(task: Upkeep['task']): Promise<Failure> {
    const workerData: Upkeep = { task, path: this.#path };
    // Loaded only now, since few starts need it.
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    const worker = new Worker(new URL('./upkeep.worker.cjs', import.meta.url), { workerData });
    return (await once(worker, 'message'))[0];
  }

  async #refuseIfDamaged(): Promise<void> {
    if (this.#isCheckDue) {
      this.#check ??= this.#upkeep('check').finally(() => {
        this.#check = undefined;
      });
      if ((await this.#check)?.isDamage) this.#damage = new DamagedDatabase(this.#path);
    }
    this.#isCheckDue = false;
    if (this.#damage) throw this.#damage;
  }

  #revision(): Promise<number> {
    return this.read(async (graph) => (await graph.totals()).revision);
  }

  #tellWatchers(): void {
    const tell = (revision: number): void => {
      for (const [changed, heard] of this.#watchers) {
        if (heard >= revision) continue;
        this.#watchers.set(changed, revision);
        changed();
      }
    };
    // A failure here is also the next call's, which reports it.
    this.#revision().then(tell, () => {});
  }
}
