// Converting blocks a thread for seconds, so it runs on workers (convert.worker.ts). A document comes back section by
// section: a read is answered as soon as its page is there, and the rest is converted meanwhile and kept for later pages.

import { documentContainerOf } from '@plumbline-mcp/documents';
import { type SafePath, UserError, WorkerPool } from '@plumbline-mcp/kit';
import type { OpenFile } from '../../domain/open-file.ts';
import { MEBIBYTE } from '../../domain/sizes.ts';
import type { Converter, Start } from '../../domain/text/read-window.ts';
import { Conversion } from './conversion.ts';

const THREADS = 2;
const DEADLINE_MS = 300_000;
const MAX_KEPT_BYTES = 128 * MEBIBYTE;
const MAX_KEPT_DOCUMENTS = 200;

export class DocumentConverter implements Converter {
  readonly #pool = new WorkerPool<SafePath, { format: string; notes: string[] }>(
    new URL('./convert.worker.cjs', import.meta.url),
    { maxWorkers: THREADS },
  );
  /** The least recently read first. */
  readonly #kept = new Map<string, Conversion>();

  read(file: OpenFile, sample: Buffer, start: Start, length: number, signal: AbortSignal) {
    return documentContainerOf(sample) && this.#conversionOf(file).read(start, length, signal);
  }

  #conversionOf({ path, stats }: OpenFile): Conversion {
    const key = [path, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join(':');
    const conversion = this.#kept.get(key) ?? this.#start(key, path);
    this.#kept.delete(key);
    this.#kept.set(key, conversion);
    return conversion;
  }

  #start(key: string, path: SafePath): Conversion {
    this.#makeRoom();
    const conversion = new Conversion();
    const { stop } = conversion;
    const tooSlow = `${path} was not converted within ${DEADLINE_MS / 1000} s. Split it, or export it as text.`;
    const deadline = setTimeout(() => stop.abort(new UserError(tooSlow)), DEADLINE_MS).unref();
    this.#pool
      .run(path, { signal: stop.signal, on: conversion.add.bind(conversion) })
      .then((reply) => conversion.end(reply))
      .catch((error) => {
        if (error instanceof UserError && conversion.size > 0 && !stop.signal.aborted)
          return conversion.end({ notes: [`Only its start could be read: ${error.message}`] });
        if (this.#kept.get(key) === conversion) this.#kept.delete(key);
        conversion.end({ error });
      })
      .finally(() => clearTimeout(deadline));
    return conversion;
  }

  /** Frees memory, and a thread if all are busy with pages that nobody has asked for yet. */
  #makeRoom(): void {
    const all = [...this.#kept.values()];
    let running = all.filter(({ isEnded }) => !isEnded).length;
    let bytes = all.reduce((sum, { size }) => sum + size, 0);
    for (const [key, conversion] of this.#kept) {
      const isOverLimit = bytes > MAX_KEPT_BYTES || this.#kept.size >= MAX_KEPT_DOCUMENTS;
      if (conversion.readers > 0 || !(conversion.isEnded ? isOverLimit : running >= THREADS)) continue;
      if (!conversion.isEnded) running--;
      bytes -= conversion.size;
      conversion.stop.abort();
      this.#kept.delete(key);
    }
  }
}
