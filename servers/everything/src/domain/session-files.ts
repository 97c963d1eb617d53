import { excerpt, UserError } from '@plumbline-mcp/kit';

/** As base64, this still fits in one message. */
const MAX_FILE_BYTES = 5 * 2 ** 20;
const MAX_TOTAL_BYTES = 32 * 2 ** 20;
const MAX_FILES = 1000;

export const sessionFileUri = (name: string): string =>
  `demo://resource/session/${name.split('/').map(encodeURIComponent).join('/')}`;

/** The files that one client has made, oldest first. */
export class SessionFiles {
  readonly #files = new Map<string, Buffer>();
  #bytes = 0;

  get names(): string[] {
    return [...this.#files.keys()];
  }

  read(name: string): Buffer {
    const bytes = this.#files.get(name);
    if (bytes) return bytes;
    throw new UserError(`This client has no file ${excerpt(name)}. gzip-file-as-resource makes one.`, {
      notFound: true,
    });
  }

  /** Returns the names of the old files that gave way. */
  save(name: string, bytes: Buffer): string[] {
    if (bytes.length > MAX_FILE_BYTES) {
      throw new UserError(`The compressed file is over ${MAX_FILE_BYTES / 2 ** 20} MiB. Use a smaller one.`);
    }
    this.#remove(name);
    this.#files.set(name, bytes);
    this.#bytes += bytes.length;
    const dropped: string[] = [];
    for (const oldest of this.#files.keys()) {
      if (this.#files.size <= MAX_FILES && this.#bytes <= MAX_TOTAL_BYTES) break;
      this.#remove(oldest);
      dropped.push(oldest);
    }
    return dropped;
  }

  #remove(name: string): void {
    this.#bytes -= this.#files.get(name)?.length ?? 0;
    this.#files.delete(name);
  }
}
