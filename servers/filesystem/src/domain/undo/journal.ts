// A change is `<id>-<size>-<megabytes>-<days>.json`, with what it removed beside it as `.data`. An id starts with its
// time, and the last two numbers are the bounds of the server that made it. So the names alone tell what to prune, each
// change is pruned by its own server's bounds, and several processes share the directory without a lock. While a
// relocation is under way, its plan has the same name in `pending/`.
import { chmod, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { errorCode, isInside, messageOf, UserError } from '@plumbline-mcp/kit';
import type * as z from 'zod';
import { removeTree } from '../change/tree-files.ts';
import { formatSize, MEBIBYTE } from '../sizes.ts';
import {
  type ChangeRecord,
  FORMAT_VERSION,
  type Plan,
  planSchema,
  recordSchema,
  type Step,
} from './record.ts';

const FILE_NAME = /^([0-9a-z]{12})-(\d+)(?:-(\d+)-(\d+))?\.(?:json|data|draft)$/;
const MAX_CHANGES = 1000;
const DAY_MS = 86_400_000;

export const DEFAULT_BOUNDS: Bounds = { megabytes: 512, days: 7 };

/** Pruning lists the whole journal. After changes that store no data, it waits until they are 1 in 50 of it. */
const PRUNE_SHARE = 50;

/** One change may use an eighth of the room, so that it cannot push out all the others. */
const MIN_CHANGES_THAT_FIT = 8;

declare const inJournal: unique symbol;
export type JournalPath = string & { readonly [inJournal]: true };

export interface Bounds {
  megabytes: number;
  days: number;
}

export interface JournalSettings extends Bounds {
  directory: string;
  isOn: boolean;
}

/** A change has an id if it can be undone. If the caller would expect that and it cannot, there is a notice. */
export interface UndoInfo {
  changeId?: string;
  notice?: string;
}

/** Where one change is stored. */
export interface Slot {
  id: string;
  time: number;
  size: number;
  bounds: Bounds;
  recordPath: string;
  dataPath: JournalPath;
  planPath: string;
}

export type PastChange = Slot & { record: ChangeRecord };

export class Journal {
  readonly subject: string | undefined;
  readonly #settings: JournalSettings;
  /** Shared by all subjects. `lastTime` keeps ids in order within one millisecond. */
  readonly #state: { lastTime: number; changesUntilPrune: number };

  constructor(settings: JournalSettings, subject?: string, state = { lastTime: 0, changesUntilPrune: 0 }) {
    this.#settings = settings;
    this.subject = subject;
    this.#state = state;
  }

  /** The same journal as one OAuth subject sees it: only its own changes are there. */
  of(subject: string | undefined): Journal {
    return new Journal(this.#settings, subject, this.#state);
  }

  contains(path: string): boolean {
    return isInside(this.#settings.directory, path);
  }

  get isOn(): boolean {
    return this.#settings.isOn;
  }

  canKeep(size: number): boolean {
    return this.isOn && size <= (this.#settings.megabytes * MEBIBYTE) / MIN_CHANGES_THAT_FIT;
  }

  /** Refuses, before anything is touched, a change that the caller would wrongly count on undoing. */
  requireUndoable(action: string, size: number, irreversible: boolean | undefined): void {
    if (irreversible || !this.isOn || this.canKeep(size)) return;
    const limit = formatSize((this.#settings.megabytes * MEBIBYTE) / MIN_CHANGES_THAT_FIT);
    throw new UserError(
      `${action} is too large to be undone (${formatSize(size)}; the limit is ${limit}), so nothing was changed. ` +
        'Pass irreversible: true to go ahead anyway.',
    );
  }

  notUndoable(reason = 'it is too large'): UndoInfo {
    return this.isOn ? { notice: `This change cannot be undone: ${reason}.` } : {};
  }

  failed(error: unknown): UndoInfo {
    const reason = errorCode(error) ?? messageOf(error);
    return this.notUndoable(
      `the undo journal in ${this.#settings.directory} could not record it (${reason})`,
    );
  }

  /** `size` is that of the data that the change will store. */
  newSlot(size: number): Slot {
    const { megabytes, days } = this.#settings;
    this.#state.lastTime = Math.max(Date.now(), this.#state.lastTime + 1);
    const random = Math.floor(Math.random() * 36 ** 3);
    const id = this.#state.lastTime.toString(36).padStart(9, '0') + random.toString(36).padStart(3, '0');
    return this.#slotNamed(`${id}-${size}-${megabytes}-${days}.json`) as Slot;
  }

  /** Records a change. It stands even if this fails, and the result then says so. */
  async add(
    slot: Slot,
    tool: string,
    steps: () => Step[] | Promise<Step[]>,
    removed?: Buffer,
  ): Promise<UndoInfo> {
    if (!this.isOn) return {};
    try {
      await this.#makeDirectory();
      if (removed) await writeFile(slot.dataPath, removed, { mode: 0o600 });
      const record = { version: FORMAT_VERSION, tool, subject: this.subject, steps: await steps() };
      await writeJson(slot.recordPath, record);
    } catch (error) {
      if (removed) await this.drop(slot).catch(() => {});
      return this.failed(error);
    }
    if (slot.size > 0 || --this.#state.changesUntilPrune <= 0) await this.prune();
    return { changeId: slot.id };
  }

  /** Newest first. Records that are damaged, or from a later release, are skipped. */
  async *changes(): AsyncGenerator<PastChange> {
    for (const slot of await this.#slotsIn('.')) {
      const record = isExpired(slot) ? undefined : await this.readRecord(slot);
      if (record && record.subject === this.subject) yield { ...slot, record };
    }
  }

  async drop({ recordPath, dataPath }: Slot): Promise<void> {
    if (!this.isOn) return;
    for (const path of [recordPath, draftOf(recordPath), dataPath]) await removeTree(path);
  }

  /** Among the changes that were made under the same bounds, drops the oldest until the rest are within them. */
  async prune(): Promise<void> {
    const slots = await this.#slotsIn('.');
    this.#state.changesUntilPrune = slots.length / PRUNE_SHARE;
    const totals = new Map<string, { count: number; bytes: number }>();
    const surplus = slots.filter((slot) => {
      const { megabytes, days } = slot.bounds;
      const total = totals.get(`${megabytes}-${days}`) ?? { count: 0, bytes: 0 };
      totals.set(`${megabytes}-${days}`, total);
      total.bytes += slot.size;
      return ++total.count > MAX_CHANGES || total.bytes > megabytes * MEBIBYTE || isExpired(slot);
    });
    const inUse = new Set(surplus.length > 0 ? (await this.slotsWithPlans()).map(({ id }) => id) : []);
    // What cannot be removed now is tried again at the next change.
    for (const slot of surplus) if (!inUse.has(slot.id)) await this.drop(slot).catch(() => {});
  }

  async savePlan({ planPath }: Slot, plan: Plan): Promise<void> {
    if (!this.isOn) return;
    await this.#makeDirectory();
    await mkdir(dirname(planPath), { recursive: true });
    await writeJson(planPath, plan);
  }

  readRecord({ recordPath }: Slot): Promise<ChangeRecord | undefined> {
    return readJson(recordPath, recordSchema);
  }

  async readPlan({ planPath }: Slot): Promise<Plan | undefined> {
    await rm(draftOf(planPath), { force: true });
    return readJson(planPath, planSchema);
  }

  async dropPlan({ planPath }: Slot): Promise<void> {
    if (this.isOn) await removeTree(planPath);
  }

  slotsWithPlans(): Promise<Slot[]> {
    return this.#slotsIn('pending');
  }

  async #makeDirectory(): Promise<void> {
    const { directory } = this.#settings;
    await chmod(directory, 0o700).catch(() => mkdir(directory, { recursive: true, mode: 0o700 }));
  }

  /** Newest first. */
  async #slotsIn(folder: string): Promise<Slot[]> {
    const names = this.isOn ? await readdir(join(this.#settings.directory, folder)).catch(() => []) : [];
    const oneEach = new Map(names.sort().map((name) => [name.slice(0, 12), name]));
    return [...oneEach.values()].reverse().flatMap((name) => this.#slotNamed(name) ?? []);
  }

  #slotNamed(name: string): Slot | undefined {
    const [, id, size, megabytes, days] = FILE_NAME.exec(name) ?? [];
    if (!id) return undefined;
    const own = this.#settings;
    const stem = name.slice(0, name.indexOf('.'));
    return {
      id,
      size: Number(size),
      time: Number.parseInt(id.slice(0, 9), 36),
      // A name of format 1 has no bounds, and a server with small ones must not apply those.
      bounds: {
        megabytes: Number(megabytes ?? Math.max(own.megabytes, DEFAULT_BOUNDS.megabytes)),
        days: Number(days ?? Math.max(own.days, DEFAULT_BOUNDS.days)),
      },
      recordPath: `${own.directory}${sep}${stem}.json`,
      dataPath: `${own.directory}${sep}${stem}.data` as JournalPath,
      planPath: `${own.directory}${sep}pending${sep}${stem}.json`,
    };
  }
}

const isExpired = ({ time, bounds }: Slot): boolean => Date.now() - time > bounds.days * DAY_MS;

const draftOf = (path: string): string => path.replace(/json$/, 'draft');

async function writeJson(path: string, value: object): Promise<void> {
  await writeFile(draftOf(path), JSON.stringify(value), { mode: 0o600 });
  await rename(draftOf(path), path);
}

async function readJson<Value>(path: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
  try {
    return schema.parse(JSON.parse(await readFile(path, 'utf8')));
  } catch {
    return undefined;
  }
}
