import { EventEmitter, once } from 'node:events';
import { countCodePoints, namesMembers, type Section } from '@plumbline-mcp/documents';
import type { Converted, Start } from '../../domain/text/converter.ts';
import { countOf } from '../../domain/text/line-breaks.ts';

const MEMBER_ADVICE =
  "To read a file or see a picture that it names, add a slash and that name to this file's path.";

/** The Markdown of one document, which can be read while it grows. */
export class Conversion {
  size = 0;
  readers = 0;
  isEnded = false;
  readonly stop = new AbortController();
  readonly #events = new EventEmitter().setMaxListeners(0);
  /** Where each section starts. */
  readonly #marks: { line: number; byte: number; char: number; label: string | undefined }[] = [];
  #chunks: Buffer[] = [];
  #line = 1;
  #chars = 0;
  #format = 'document';
  #notes: string[] = [];
  #hasMembers = false;
  #error: unknown;

  add({ format, notes, label, text }: Section & { format: string; notes: string[] }): void {
    const bytes = Buffer.from(text);
    [this.#format, this.#notes] = [format, notes];
    this.#hasMembers ||= namesMembers(format, text);
    this.#marks.push({ line: this.#line, byte: this.size, char: this.#chars, label });
    this.#chunks.push(bytes);
    this.#line += countOf('\n', text);
    this.size += bytes.length;
    this.#chars += countCodePoints(text);
    this.#events.emit('change');
  }

  end({ format = this.#format, notes = [], error }: { format?: string; notes?: string[]; error?: unknown }) {
    [this.isEnded, this.#format, this.#notes, this.#error] = [true, format, notes, error];
    this.#events.emit('change');
  }

  /** The text so far, once it has more than `length` characters after `start` or has ended. */
  async read(start: Start, length: number, signal: AbortSignal): Promise<{ bytes: Buffer } & Converted> {
    this.readers++;
    try {
      while (!this.isEnded && this.#chars <= this.#charOf(start) + length)
        await once(this.#events, 'change', { signal });
    } finally {
      this.readers--;
    }
    if (this.#error) throw this.#error;
    if (this.#chunks.length !== 1) this.#chunks = [Buffer.concat(this.#chunks)];
    return {
      bytes: this.#chunks[0] as Buffer,
      origin:
        this.#format === 'notebook'
          ? "This is the notebook's own text, which edit_file can change, but without its base64."
          : `Converted to Markdown from this ${this.#format}.`,
      isComplete: this.isEnded,
      notes: this.#hasMembers ? [...this.#notes, MEMBER_ADVICE] : this.#notes,
      labelAt: (line) => this.#marks.findLast((mark) => mark.line <= line)?.label,
    };
  }

  /** At or after `start`. */
  #charOf(start: Start): number {
    if (!start) return Infinity;
    const mark = this.#marks.find(({ byte, line }) =>
      'byte' in start ? byte >= start.byte : line >= start.line,
    );
    return mark?.char ?? Infinity;
  }
}
