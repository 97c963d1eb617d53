// Converting blocks a thread for seconds, so it runs on workers (convert.worker.ts). A document comes back section by
// section: a read is answered as soon as its page is there, and the rest is converted meanwhile and kept for later pages.

import { documentContainerOf } from '@plumbline-mcp/documents';
import { type SafePath, UserError, WorkerPool } from '@plumbline-mcp/kit';
import type { Policy } from '../../domain/access.ts';
import { asBuffer, type OpenFile } from '../../domain/open-file.ts';
import { MEBIBYTE } from '../../domain/sizes.ts';
import type { Converter, Selection } from '../../domain/text/converter.ts';
import { Conversion } from './conversion.ts';
import type { Job } from './convert.worker.ts';

const THREADS = 2;
const DEADLINE_MS = 300_000;
const MAX_KEPT_BYTES = 128 * MEBIBYTE;
const MAX_KEPT_DOCUMENTS = 200;

/** A file that is this many times smaller than all that are being converted gets a thread besides theirs. */
const MUCH_SMALLER = 4;

interface Settings {
  cache: string;
  viewer: string | undefined;
  /** What it denies is left out of an archive's listing. */
  policy: Policy;
}

interface Task {
  key: string;
  job: Job;
  size: number;
  conversion: Conversion;
}

export class DocumentConverter implements Converter {
  readonly #pool = new WorkerPool<Job, unknown>(new URL('./convert.worker.cjs', import.meta.url), {
    maxWorkers: THREADS + 2,
  });
  readonly #settings: Settings;
  /** The least recently read first. */
  readonly #kept = new Map<string, Conversion>();
  readonly #waiting = new Set<Task>();
  readonly #running = new Set<Task>();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  read: Converter['read'] = (file, sample, { start, length, selection }, signal) => {
    const container = documentContainerOf(sample, file.path);
    if (!container) return undefined;
    const reading = this.#conversionOf(file, selection).read(start, length, signal);
    this.#schedule();
    return reading
      .then((text) =>
        container === 'notebook' && !text.bytes.includes('[Base64 left out]') ? undefined : text,
      )
      .finally(() => this.#schedule());
  };

  async extract(path: SafePath, signal: AbortSignal): Promise<Buffer> {
    return asBuffer((await this.#pool.run({ path }, { signal })) as Uint8Array);
  }

  #conversionOf({ path, size, stats }: OpenFile, selection: Selection): Conversion {
    const key = JSON.stringify([path, stats.ino, size, stats.mtimeMs, stats.ctimeMs, selection]);
    const conversion = this.#kept.get(key) ?? new Conversion();
    if (!this.#kept.delete(key)) {
      this.#freeMemory();
      this.#waiting.add({
        key,
        size,
        conversion,
        job: { path, convert: { ...this.#settings, ...selection } },
      });
    }
    this.#kept.set(key, conversion);
    return conversion;
  }

  /** The smallest file goes first, and takes the thread of one whose further pages nobody has asked for. */
  #schedule(): void {
    for (const task of [...this.#waiting].sort((a, b) => a.size - b.size)) {
      if (task.conversion.readers === 0) {
        this.#drop(task);
        continue;
      }
      const unread = [...this.#running].find(({ conversion }) => conversion.readers === 0);
      if (unread && this.#running.size >= THREADS) this.#drop(unread);
      const isSmall = [...this.#running].every(({ size }) => size > task.size * MUCH_SMALLER);
      if (this.#running.size < THREADS + Number(isSmall)) this.#start(task);
    }
  }

  #drop(task: Task): void {
    this.#waiting.delete(task);
    this.#running.delete(task);
    task.conversion.stop.abort();
    if (this.#kept.get(task.key) === task.conversion) this.#kept.delete(task.key);
  }

  #start(task: Task): void {
    const { job, conversion } = task;
    const { stop } = conversion;
    this.#waiting.delete(task);
    this.#running.add(task);
    const tooSlow = `${job.path} was not converted within ${DEADLINE_MS / 1000} s. Name a sheet or some pages.`;
    const deadline = setTimeout(() => stop.abort(new UserError(tooSlow)), DEADLINE_MS).unref();
    this.#pool
      .run(job, { signal: stop.signal, on: conversion.add.bind(conversion) })
      .then((reply) => conversion.end(reply as { format: string; notes: string[] }))
      .catch((error) => {
        if (error instanceof UserError && conversion.size > 0 && !stop.signal.aborted)
          return conversion.end({ notes: [`Only its start could be read: ${error.message}`] });
        this.#drop(task);
        conversion.end({ error });
      })
      .finally(() => {
        clearTimeout(deadline);
        this.#running.delete(task);
        this.#schedule();
      });
  }

  #freeMemory(): void {
    let bytes = [...this.#kept.values()].reduce((sum, { size }) => sum + size, 0);
    for (const [key, conversion] of this.#kept) {
      if (bytes <= MAX_KEPT_BYTES && this.#kept.size < MAX_KEPT_DOCUMENTS) return;
      if (!conversion.isEnded) continue;
      bytes -= conversion.size;
      this.#kept.delete(key);
    }
  }
}
