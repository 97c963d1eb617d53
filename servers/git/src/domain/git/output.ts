const EMPTY: Buffer = Buffer.alloc(0);

/** A record longer than this is cut, so that one endless line cannot fill the memory. */
const MAX_RECORD_BYTES = 4 * 1024 * 1024;

export const NUL = 0;
export const NEWLINE = 10;

/** What a running git prints, pulled only as far as it is needed. */
export class Output {
  readonly #chunks: AsyncIterator<Buffer>;
  #held = EMPTY;

  constructor(chunks: AsyncIterable<Buffer>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** The next `length` bytes, which stay unread. Fewer means that the output ends there. */
  async peek(length: number): Promise<Buffer> {
    const parts = [this.#held];
    for (let size = this.#held.length; size < length; ) {
      const { done, value } = await this.#chunks.next();
      if (done) break;
      parts.push(value);
      size += value.length;
    }
    if (parts.length > 1) this.#held = Buffer.concat(parts);
    return this.#held.subarray(0, length);
  }

  all(): Promise<Buffer> {
    return this.peek(Number.POSITIVE_INFINITY);
  }

  async skip(length: number): Promise<void> {
    for (let left = length; left > 0 && (this.#held.length > 0 || (await this.#pull())); ) {
      const step = Math.min(left, this.#held.length);
      this.#held = this.#held.subarray(step);
      left -= step;
    }
  }

  /** Moves to the start of the next `needle`, and says whether there is one. */
  async skipTo(needle: Buffer): Promise<boolean> {
    do {
      const at = this.#held.indexOf(needle);
      this.#held = this.#held.subarray(at >= 0 ? at : Math.max(0, this.#held.length - needle.length + 1));
      if (at >= 0) return true;
    } while (await this.#pull());
    return false;
  }

  /** Puts text in front of what is still to be read. */
  unread(text: string): void {
    this.#held = Buffer.concat([Buffer.from(text), this.#held]);
  }

  /** The bytes up to the next separator, or undefined at the end. */
  async record(separator: number): Promise<Buffer | undefined> {
    let end = this.#held.indexOf(separator);
    while (end < 0 && this.#held.length < MAX_RECORD_BYTES && (await this.#pull())) {
      end = this.#held.indexOf(separator);
    }
    const record = end < 0 ? this.#held : this.#held.subarray(0, end);
    if (end >= 0) this.#held = this.#held.subarray(end + 1);
    else if (record.length === 0) return undefined;
    else if (await this.skipTo(Buffer.of(separator))) await this.skip(1);
    return record;
  }

  async *records(separator: number): AsyncGenerator<Buffer> {
    for (let next = await this.record(separator); next; next = await this.record(separator)) yield next;
  }

  async *chunks(): AsyncGenerator<Buffer> {
    while (this.#held.length > 0 || (await this.#pull())) {
      const chunk = this.#held;
      this.#held = EMPTY;
      yield chunk;
    }
  }

  async #pull(): Promise<boolean> {
    const before = this.#held.length;
    return (await this.peek(before + 1)).length > before;
  }
}
