// Converting blocks a thread for seconds, so it runs on workers (convert.worker.ts). A document comes back section by
// section: a read is answered as soon as its page is there, and the rest is converted meanwhile and kept for later pages.
import type { FittedImage } from '@plumbline-mcp/documents';
import { type SafePath, UserError } from '@plumbline-mcp/kit';
import type { OpenFile } from '../open-file.ts';
import { MEBIBYTE } from '../sizes.ts';
import { WorkerPool } from '../worker-pool.ts';
import { Conversion } from './conversion.ts';

const THREADS = 2;
const DEADLINE_MS = 300_000;
const MAX_KEPT_BYTES = 128 * MEBIBYTE;
const MAX_KEPT_DOCUMENTS = 200;

export type ConvertJob = { path: SafePath } & (
  | { kind: 'document' }
  | { kind: 'image'; maxBytes: number | undefined }
);

export interface ConvertReply {
  refusal?: string;
  image?: FittedImage;
  format?: string;
  notes?: string[];
}

export class Converter {
  readonly #documents: WorkerPool<ConvertJob, ConvertReply>;
  /** One thread, since a decoded photo takes hundreds of megabytes. */
  readonly #images: WorkerPool<ConvertJob, ConvertReply>;
  /** The least recently read first. */
  readonly #kept = new Map<string, Conversion>();

  constructor(script: URL) {
    this.#documents = new WorkerPool(script, THREADS);
    this.#images = new WorkerPool(script, 1);
  }

  async fitImage(path: SafePath, maxBytes: number | undefined, signal: AbortSignal): Promise<FittedImage> {
    const { image, refusal } = await this.#images.run({ kind: 'image', path, maxBytes }, signal);
    if (image) return image;
    throw new UserError(`${refusal}`);
  }

  conversionOf({ path, stats }: OpenFile): Conversion {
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
    this.#documents
      .run({ kind: 'document', path }, stop.signal, conversion.add.bind(conversion))
      .then(({ refusal, ...reply }) => {
        if (refusal && conversion.size === 0) throw new UserError(refusal);
        conversion.end(refusal ? { notes: [`Only its start could be read: ${refusal}`] } : reply);
      })
      .catch((error) => {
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
