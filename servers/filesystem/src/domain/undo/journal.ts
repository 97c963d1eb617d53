import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode, UserError } from '@plumbline-mcp/kit';
import { formatSize } from '../sizes.ts';
import { type Change, type ChangeRecord, FORMAT_VERSION, recordSchema } from './record.ts';

// Each change is `<id>-<size>.json`, with what it removed in `<id>-<size>.data`. An id starts with its time, so the
// names alone tell what to prune, and several processes can share the directory without a lock.

const FILE_NAME = /^([0-9a-z]{12})-(\d+)\.(json|data)$/;
const MAX_CHANGES = 1000;

/** One change may use an eighth of the room, so that it cannot push out all the others. */
const SHARE_OF_ONE = 8;

declare const inJournal: unique symbol;
export type JournalPath = string & { readonly [inJournal]: true };

export interface JournalSettings {
  directory: string;
  isOn: boolean;
  maxBytes: number;
  maxAgeMs: number;
}

/** A change has an id if it can be undone. If the caller would expect that and it cannot, there is a notice. */
export interface Receipt {
  changeId?: string;
  notice?: string;
}

export interface Slot {
  id: string;
  time: number;
  size: number;
  recordPath: string;
  dataPath: JournalPath;
}

export class Journal {
  readonly #settings: JournalSettings;
  readonly #subject: string | undefined;
  /** Shared by all subjects, so that ids keep their order within one millisecond. */
  readonly #last: { time: number };

  constructor(settings: JournalSettings, subject?: string, last = { time: 0 }) {
    this.#settings = settings;
    this.#subject = subject;
    this.#last = last;
  }

  /** The same journal as one OAuth subject sees it: only its own changes are there. */
  of(subject: string | undefined): Journal {
    return new Journal(this.#settings, subject, this.#last);
  }

  get isOn(): boolean {
    return this.#settings.isOn;
  }

  canKeep(size: number): boolean {
    return this.isOn && size <= this.#settings.maxBytes / SHARE_OF_ONE;
  }

  /** Refuses, before anything is touched, a change that the caller would wrongly count on undoing. */
  requireRoom(action: string, size: number, irreversible: boolean | undefined): void {
    if (irreversible || !this.isOn || this.canKeep(size)) return;
    const limit = formatSize(this.#settings.maxBytes / SHARE_OF_ONE);
    throw new UserError(
      `${action} is too large to be undone (${formatSize(size)}; the limit is ${limit}), so nothing was changed. ` +
        'Pass irreversible: true to go ahead all the same.',
    );
  }

  notKept(reason = 'it is too large'): Receipt {
    return this.isOn ? { notice: `This change cannot be undone: ${reason}.` } : {};
  }

  /** Records a change that has been made. The change stands even if this fails, and the receipt then says so. */
  async add(change: Change, fingerprint: () => Promise<string>, removed?: Buffer): Promise<Receipt> {
    if (!this.isOn) return {};
    try {
      const slot = this.#reserve(removed?.length ?? 0);
      if (removed) await writeFile(slot.dataPath, removed, { mode: 0o600 });
      return await this.#commit(slot, change, await fingerprint());
    } catch (error) {
      return this.#failed(error);
    }
  }

  /** Deletes by moving into the journal. Without a `changeId` in the receipt, the caller has yet to delete. */
  async takeIn(
    change: Change,
    size: number,
    irreversible: boolean,
    moveTo: (stash: JournalPath) => Promise<void>,
  ): Promise<Receipt> {
    if (!this.canKeep(size)) return this.notKept();
    let slot: Slot | undefined;
    try {
      slot = this.#reserve(size);
      // The record goes first: data without one could not be found again.
      const receipt = await this.#commit(slot, change, 'absent');
      await moveTo(slot.dataPath);
      return receipt;
    } catch (error) {
      if (slot && existsSync(slot.dataPath)) throw error;
      if (slot) await this.drop(slot);
      if (irreversible) return this.#failed(error);
      throw new UserError(
        `Nothing was deleted, because it could not be kept for undoing (${reasonOf(error)}). ` +
          'Check the permissions, or pass irreversible: true to delete it without that.',
      );
    }
  }

  /** Newest first. Records that are damaged, or from a later release, are passed over. */
  *changes(): Generator<Slot & { record: ChangeRecord }> {
    for (const slot of this.#slots()) {
      const record = this.#isExpired(slot) ? undefined : readRecord(slot.recordPath);
      if (record && record.subject === this.#subject) yield { ...slot, record };
    }
  }

  async drop({ recordPath, dataPath }: Slot): Promise<void> {
    await rm(recordPath, { force: true });
    await rm(dataPath, { force: true, recursive: true });
  }

  /** Drops the oldest changes until the journal is within its bounds. */
  async prune(): Promise<void> {
    let total = 0;
    for (const [index, slot] of this.#slots().entries()) {
      total += slot.size;
      const isOver = index >= MAX_CHANGES || total > this.#settings.maxBytes || this.#isExpired(slot);
      // What cannot be removed now is tried again at the next change.
      if (isOver) await this.drop(slot).catch(() => {});
    }
  }

  #reserve(size: number): Slot {
    const { directory } = this.#settings;
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    chmodSync(directory, 0o700);
    this.#last.time = Math.max(Date.now(), this.#last.time + 1);
    const random = Math.floor(Math.random() * 36 ** 3);
    return this.#slotAt(
      this.#last.time.toString(36).padStart(9, '0') + random.toString(36).padStart(3, '0'),
      size,
    );
  }

  async #commit(slot: Slot, change: Change, after: string): Promise<Receipt> {
    const record = JSON.stringify({ version: FORMAT_VERSION, ...change, subject: this.#subject, after });
    await writeFile(slot.recordPath, record, { mode: 0o600, flag: 'wx' });
    await this.prune();
    return { changeId: slot.id };
  }

  #failed(error: unknown): Receipt {
    return this.notKept(
      `the undo journal in ${this.#settings.directory} could not record it (${reasonOf(error)})`,
    );
  }

  #slots(): Slot[] {
    const { directory } = this.#settings;
    const slots = new Map<string, Slot>();
    for (const name of this.isOn && existsSync(directory) ? readdirSync(directory).sort().reverse() : []) {
      const [, id, size] = FILE_NAME.exec(name) ?? [];
      if (id && !slots.has(id)) slots.set(id, this.#slotAt(id, Number(size)));
    }
    return [...slots.values()];
  }

  #slotAt(id: string, size: number): Slot {
    const stem = `${join(this.#settings.directory, id)}-${size}`;
    const time = Number.parseInt(id.slice(0, 9), 36);
    return { id, size, time, recordPath: `${stem}.json`, dataPath: `${stem}.data` as JournalPath };
  }

  #isExpired({ time }: Slot): boolean {
    return Date.now() - time > this.#settings.maxAgeMs;
  }
}

const reasonOf = (error: unknown): string =>
  errorCode(error) ?? (error instanceof Error ? error.message : 'cancelled');

function readRecord(path: string): ChangeRecord | undefined {
  try {
    return recordSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}
