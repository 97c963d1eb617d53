// Before a change touches anything, it saves a plan, and it removes the plan at its end. So the plans that a killed
// server leaves say what has to be finished or taken back (recovery.ts). A plan is a line of JSON, followed by the
// bytes of the files that it rewrites.

import { readdirSync } from 'node:fs';
import { lstat, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { SafePath } from '@plumbline-mcp/kit';
import { replaceFile } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { differenceOf, spliced } from './difference.ts';
import type { Rewrite } from './in-place.ts';

const VERSION = 3;

/** How long the old bytes of a file that could not be restored are kept. */
const KEEP_MS = 7 * 86_400_000;

// Lazy, since most starts never read a plan.
export const authorSchema = z.lazy(() =>
  z.object({
    tool: z.string(),
    /** The OAuth subject. */
    subject: z.string().optional(),
    /** The name of the change that this one takes back. */
    undoes: z.string().optional(),
    /** False for an undo of an undo. */
    goesBack: z.boolean().optional(),
  }),
);

const storedSchema = z.lazy(() =>
  z.object({
    version: z.literal(VERSION),
    author: authorSchema,
    /** Whether the change has a record for undo. */
    isRecorded: z.boolean(),
    /** Every transfer is placed, and only cleaning up is left. */
    isDone: z.boolean().optional(),
    /** The files that it rewrites are only in its record. */
    isRewrite: z.boolean().optional(),
    created: z.object({ path: z.string(), madeDirectory: z.string().optional() }).optional(),
    /** After the JSON come each one's old bytes from `start` on, and the bytes that replace the first `removed` of those. */
    rewrites: z
      .array(
        z.object({
          path: z.string(),
          inode: z.number(),
          start: z.int(),
          old: z.int(),
          removed: z.int(),
          added: z.int(),
        }),
      )
      .default([]),
    transfers: z
      .array(
        z.object({
          kind: z.enum(['move', 'copy', 'delete']),
          from: z.string(),
          to: z.string().optional(),
          madeDirectory: z.string().optional(),
          /** Of the source, when it was scanned. */
          inode: z.number(),
          signature: z.string(),
          /** Set once a whole copy is ready to be renamed into place. */
          copySignature: z.string().optional(),
        }),
      )
      .default([]),
  }),
);

type Stored = z.infer<typeof storedSchema>;
export type Author = Stored['author'];
export type PlannedTransfer = Stored['transfers'][number];
export type Plan = Omit<Stored, 'version' | 'rewrites'> & { name: string; rewrites: Rewrite[] };

export const idOf = (name: string): string => name.slice(0, 12);

export const pathsOf = ({ created, rewrites, transfers }: Plan): string[] => [
  ...[created ?? [], rewrites].flat().map(({ path }) => path),
  ...transfers.flatMap(({ from, to }) => (to ? [from, to] : [from])),
];

export class Plans {
  readonly #directory: string;
  readonly #own = new Set<string>();
  #lastTime = 0;

  constructor(directory: string) {
    this.#directory = directory;
  }

  /** Ids sort by time, also within one millisecond. */
  newId(): string {
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 1);
    const random = Math.floor(Math.random() * 36 ** 3);
    return this.#lastTime.toString(36).padStart(9, '0') + random.toString(36).padStart(3, '0');
  }

  /** Runs a change of this process, whose plan needs no recovery meanwhile. */
  async whileRunning<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    this.#own.add(name);
    return work().finally(() => this.#own.delete(name));
  }

  save({ name, ...plan }: Plan): Promise<void> {
    const bytes: Buffer[] = [];
    const rewrites = plan.rewrites.map(({ path, inode, start, before, after }) => {
      const { offset, length, removed } = differenceOf(before, after);
      bytes.push(before.subarray(offset), after.subarray(offset, offset + length));
      return {
        path,
        inode,
        start: start + offset,
        old: before.length - offset,
        removed: removed.length,
        added: length,
      };
    });
    const header = Buffer.from(`${JSON.stringify({ version: VERSION, ...plan, rewrites })}\n`);
    return replaceFile(this.#fileOf(name), Buffer.concat([header, ...bytes]));
  }

  /** Undefined if it is gone, damaged or from a later release. */
  async read(name: string): Promise<Plan | undefined> {
    try {
      const bytes = await readFile(this.#fileOf(name));
      let at = bytes.indexOf('\n') + 1 || bytes.length;
      const stored = storedSchema.parse(upgrade(JSON.parse(bytes.toString('utf8', 0, at)), name));
      const rewrites = stored.rewrites.map(({ path, inode, start, old, removed, added }) => {
        const [before, inserted] = [bytes.subarray(at, at + old), bytes.subarray(at + old, at + old + added)];
        at += old + added;
        return { path: path as SafePath, inode, start, before, after: spliced(before, 0, removed, inserted) };
      });
      return { ...stored, name, rewrites };
    } catch {
      return undefined;
    }
  }

  drop(name: string): Promise<void> {
    return rm(this.#fileOf(name)).catch(() => {});
  }

  /** Ends a plan but keeps its bytes for a while. Returns where. */
  async setAside(name: string): Promise<string> {
    const kept = join(this.#directory, `${name}.kept`);
    await rename(this.#fileOf(name), kept).catch(() => {});
    return kept;
  }

  /** The names of the plans of other processes, running or killed. */
  async ofOthers(isLocal = false): Promise<string[]> {
    return (await this.#names(isLocal)).filter((name) => !this.#own.has(name));
  }

  /** The changes that are under way, and those that they take back. */
  async namesInUse(): Promise<Set<string | undefined>> {
    const names = await this.#names();
    const undos = await Promise.all(names.map(async (name) => (await this.read(name))?.author.undoes));
    return new Set([...names, ...undos]);
  }

  /** Removes old plans that were set aside, or never written whole. */
  async prune(): Promise<void> {
    for (const file of await readdir(this.#directory)) {
      const path = join(this.#directory, file);
      if (!file.endsWith('.json') && Date.now() - (await lstat(path)).mtimeMs > KEEP_MS) await rm(path);
    }
  }

  /** A local disk is asked synchronously, so that neither the start nor a read waits for the thread pool. */
  async #names(isLocal = false): Promise<string[]> {
    const list = async () => (isLocal ? readdirSync(this.#directory) : readdir(this.#directory));
    const files = await list().catch(() => []);
    return files.flatMap((file) => /^(.*)\.json$/.exec(file)?.[1] ?? []);
  }

  #fileOf(name: string): string {
    return join(this.#directory, `${name}.json`);
  }
}

/** In format 2 an undo had no record of its own, and went under the name of the change that it took back. */
function upgrade(stored: Record<string, unknown>, name: string): unknown {
  if (stored.version !== 2) return stored;
  const author = { tool: stored.tool, subject: stored.subject, undoes: stored.isUndo ? name : undefined };
  return { ...stored, version: VERSION, author, isRecorded: !stored.isUndo };
}
