// A change is `<id>-<size>-<megabytes>-<days>.json`, with what it removed beside it as `.data`. An id starts with its
// time, and the last two numbers are the bounds of the server that made it. So the names alone tell what to prune, each
// change is pruned by its own server's bounds, and several processes share the directory without a lock.

import { chmod, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from '@plumbline-mcp/kit';
import type { Effects, History } from '../../domain/change/history.ts';
import type { Rewrite } from '../../domain/change/in-place.ts';
import { type Author, idOf, type Plans } from '../../domain/change/plans.ts';
import { tryToLock } from '../../domain/change/process-lock.ts';
import { removeTree } from '../../domain/change/tree-files.ts';
import { MEBIBYTE } from '../../domain/sizes.ts';
import { type ChangeRecord, describeEffects, FORMAT_VERSION, recordSchema } from './record.ts';
import { planRestoring } from './restore.ts';

const FILE_NAME = /^(([0-9a-z]{12})-(\d+)(?:-(\d+)-(\d+))?)\.(?:json|data|draft)/;
const MAX_CHANGES = 1000;
const DAY_MS = 86_400_000;
export const DEFAULT_BOUNDS: Bounds = { megabytes: 512, days: 7 };

/** Pruning lists the whole journal. After changes that store no data, it waits until they are 1 in 50 of it. */
const PRUNE_SHARE = 50;

/** One change may use an eighth of the room, so that it cannot push out all the others. */
const MIN_CHANGES_THAT_FIT = 8;

interface Bounds {
  megabytes: number;
  days: number;
}

/** What a change's name says. */
interface Entry {
  name: string;
  id: string;
  time: number;
  size: number;
  bounds: Bounds;
}

export type PastChange = Entry & { record: ChangeRecord; storage: string };

const lockOf = (server: string) => tryToLock(`plumbline-mcp-server-${server}`);

export class Journal implements History {
  readonly maxBytes: number | undefined;
  /** Marks the records of this process, which holds a lock of that name until it ends. */
  readonly server = `${process.pid}-${Date.now().toString(36)}`;
  readonly #directory: string;
  readonly #plans: Plans;
  readonly #bounds: Bounds;
  #lock: unknown;
  #changesUntilPrune = 0;

  constructor(directory: string, plans: Plans, bounds: Bounds, isOn: boolean) {
    this.#directory = directory;
    this.#plans = plans;
    this.#bounds = bounds;
    this.maxBytes = isOn ? (bounds.megabytes * MEBIBYTE) / MIN_CHANGES_THAT_FIT : undefined;
  }

  nameFor(id: string, removedBytes: number): string {
    return `${id}-${removedBytes}-${this.#bounds.megabytes}-${this.#bounds.days}`;
  }

  storageOf(name: string): string {
    return join(this.#directory, `${name}.data`);
  }

  async record(name: string, author: Author, effects: Effects): Promise<void> {
    // On macOS a lock is a file, which would stay.
    this.#lock ??= Promise.resolve(lockOf(this.server)).then(
      (release) => release && process.once('exit', release),
    );
    await this.#lock;
    await chmod(this.#directory, 0o700).catch(() => {});
    const { steps, removed } = await describeEffects(effects, this.storageOf(name));
    if (removed) await replaceFile(this.storageOf(name), Buffer.concat(removed));
    const record: ChangeRecord = { version: FORMAT_VERSION, author, server: this.server, steps };
    await replaceFile(join(this.#directory, `${name}.json`), JSON.stringify(record));
    if (this.#entryOf(`${name}.json`)?.size || --this.#changesUntilPrune <= 0) await this.prune();
  }

  async forget(name: string): Promise<void> {
    // The record goes first. A kill may have left drafts too.
    const files = (await readdir(this.#directory).catch(() => [])).filter((file) =>
      file.startsWith(`${name}.`),
    );
    for (const file of files.sort().reverse()) await removeTree(join(this.#directory, file));
  }

  async rewritesUndoing(name: string): Promise<Rewrite[]> {
    const change = await this.read(name);
    return change ? (await planRestoring(change)).rewrites : [];
  }

  /** Undefined if the record is gone, expired, damaged or from a later release. */
  async read(name: string): Promise<PastChange | undefined> {
    const entry = this.#entryOf(`${name}.json`);
    if (!entry || isExpired(entry)) return undefined;
    try {
      const record = recordSchema.parse(
        JSON.parse(await readFile(join(this.#directory, `${name}.json`), 'utf8')),
      );
      return { ...entry, record, storage: this.storageOf(name) };
    } catch {
      return undefined;
    }
  }

  /** Newest first. */
  async *changes(): AsyncGenerator<PastChange> {
    for (const { name } of await this.#entries()) {
      const change = await this.read(name);
      if (change) yield change;
    }
  }

  async isRunning(server: string | undefined): Promise<boolean> {
    if (server === undefined) return false;
    const release = await lockOf(server);
    release?.();
    return !release;
  }

  /** Among the changes that were made under the same bounds, drops the oldest until the rest are within them. */
  async prune(): Promise<void> {
    const entries = await this.#entries();
    this.#changesUntilPrune = entries.length / PRUNE_SHARE;
    const totals = new Map<string, { count: number; bytes: number }>();
    const surplus = entries.filter((entry) => {
      const { megabytes, days } = entry.bounds;
      const total = totals.get(`${megabytes}-${days}`) ?? { count: 0, bytes: 0 };
      totals.set(`${megabytes}-${days}`, total);
      total.bytes += entry.size;
      return ++total.count > MAX_CHANGES || total.bytes > megabytes * MEBIBYTE || isExpired(entry);
    });
    if (surplus.length === 0) return;
    // A change that is under way needs its own data, and an undo that of its target.
    const inUse = await this.#plans.namesInUse();
    // What cannot be removed now is tried again at the next change.
    for (const { name } of surplus) if (!inUse.has(name)) await this.forget(name).catch(() => {});
  }

  /** Newest first. */
  async #entries(): Promise<Entry[]> {
    const files = await readdir(this.#directory).catch(() => []);
    const oneEach = new Map(files.sort().map((file) => [idOf(file), file]));
    return [...oneEach.values()].reverse().flatMap((file) => this.#entryOf(file) ?? []);
  }

  #entryOf(file: string): Entry | undefined {
    const [, name, id, size, megabytes, days] = FILE_NAME.exec(file) ?? [];
    if (!name || !id) return undefined;
    // A name of format 1 has no bounds, and a server with small ones must not apply those.
    const bounds = {
      megabytes: Number(megabytes ?? Math.max(this.#bounds.megabytes, DEFAULT_BOUNDS.megabytes)),
      days: Number(days ?? Math.max(this.#bounds.days, DEFAULT_BOUNDS.days)),
    };
    return { name, id, size: Number(size), time: Number.parseInt(id.slice(0, 9), 36), bounds };
  }
}

const isExpired = ({ time, bounds }: Entry): boolean => Date.now() - time > bounds.days * DAY_MS;
