import { EDGE_BYTES } from '../protocol/json-rpc.ts';

const NEWLINE = 0x0a;

interface LineHandlers {
  line(bytes: Buffer): void;
  /** Of a line over the limit, only the two ends are kept. */
  oversized(head: string, tail: string): void;
}

/** Splits a byte stream into lines, holding no more than `maxBytes` of one. */
export class LineReader {
  readonly #maxBytes: number;
  readonly #handlers: LineHandlers;
  #parts: Buffer[] = [];
  #size = 0;
  #head: string | undefined;

  constructor(maxBytes: number, handlers: LineHandlers) {
    this.#maxBytes = maxBytes;
    this.#handlers = handlers;
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.#hold(chunk.subarray(start, end));
      this.endLine();
      start = end + 1;
    }
    if (start < chunk.length) this.#hold(chunk.subarray(start));
  }

  /** Also called at the end of the stream, where the last line may lack its newline. */
  endLine(): void {
    const head = this.#head;
    const bytes = Buffer.concat(this.#parts);
    this.#parts = [];
    this.#size = 0;
    this.#head = undefined;
    if (head !== undefined) this.#handlers.oversized(head, bytes.toString());
    else if (bytes.length > 0) this.#handlers.line(bytes);
  }

  #hold(part: Buffer): void {
    this.#parts.push(part);
    this.#size += part.length;
    if (this.#size <= this.#maxBytes) return;
    this.#head ??= Buffer.concat(this.#parts, Math.min(EDGE_BYTES, this.#size)).toString();
    this.#parts = [Buffer.concat(this.#parts.slice(-2)).subarray(-EDGE_BYTES)];
  }
}
