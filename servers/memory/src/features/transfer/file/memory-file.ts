import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { errorCode, sha256, UserError } from '@plumbline-mcp/kit';
import { collect } from '../../../domain/collect.ts';
import { faultyLine, type Parsed, valuesIn } from './json-text.ts';
import { decode, linesOf } from './lines.ts';
import { type FileRecord, isGraph, isObject, recordsIn } from './records.ts';

/** One JSON document has to be parsed whole. Lines are streamed, and have no limit. */
const MAX_DOCUMENT_BYTES = 256 * 1024 * 1024;

export class UnreadableFile extends UserError {
  constructor(path: string, reason: string, cause?: unknown) {
    super(`${path} could not be read as a memory file: ${reason}.`, { cause });
  }
}

const whyNotMemory = (firstLine: string): string =>
  /^(```|\/[/*])/.test(firstLine)
    ? 'it starts with a code fence or a comment, which JSON does not allow'
    : 'no line of it is an entity or a relation in JSON';

/** One reading of a memory file. It throws UnreadableFile, perhaps only at the end, if the file is something else. */
export class MemoryFile {
  readonly path: string;
  /** Line numbers, which are complete once the reading is. */
  readonly damagedLines: number[] = [];
  readonly recodedLines: number[] = [];
  /** Whether the last line is not whole JSON, as when a program stopped writing midway. */
  isCutOff = false;
  #isMemory = false;

  constructor(path: string) {
    this.path = path;
  }

  async *records(): AsyncIterable<FileRecord> {
    try {
      const size = await this.#size();
      const first = await this.#firstLine();
      if (first === undefined) return;
      const document = await this.#document(first, size);
      if (document) yield* this.#recordsOf(document, 1);
      else yield* this.#lineRecords();
      if (!this.#isMemory) throw new UnreadableFile(this.path, whyNotMemory(first));
    } catch (error) {
      throw this.#explain(error);
    }
  }

  async hash(): Promise<string> {
    const hash = sha256();
    try {
      await this.#size();
      for await (const chunk of createReadStream(this.path)) hash.update(chunk);
    } catch (error) {
      throw this.#explain(error);
    }
    return hash.digest('hex');
  }

  /** Refuses a pipe or a device, which might never end. */
  async #size(): Promise<number> {
    const stats = await stat(this.path);
    if (!stats.isFile()) throw new UnreadableFile(this.path, 'it is not a regular file');
    return stats.size;
  }

  #explain(error: unknown): unknown {
    const code = errorCode(error);
    return code
      ? new UnreadableFile(this.path, code === 'ENOENT' ? 'it does not exist' : code, error)
      : error;
  }

  async #firstLine(): Promise<string | undefined> {
    for await (const line of linesOf(this.path)) {
      if (line.startsWith('SQLite format 3\0')) {
        throw new UnreadableFile(this.path, 'it is an SQLite database, which --database takes');
      }
      if (line.trim()) return line.trim();
    }
    return undefined;
  }

  /** The file's values, if they are spread over lines as a pretty-printer leaves them. */
  async #document(firstLine: string, size: number): Promise<Parsed[] | undefined> {
    if (!/^[[{]/.test(firstLine) || valuesIn(firstLine)) return undefined;
    const refusal = (fault: string) =>
      new UnreadableFile(this.path, `it is one JSON document, which ${fault}`);
    // Otherwise the first line may only be a damaged record.
    const isSurelyOne = /[[{]$/.test(firstLine);
    if (size > MAX_DOCUMENT_BYTES) {
      if (isSurelyOne) throw refusal('is over 256 MiB');
      return undefined;
    }
    const { text, isRecoded } = decode((await collect(linesOf(this.path))).join('\n'));
    const values = valuesIn(text);
    if (values && isRecoded) this.recodedLines.push(1);
    if (values || !isSurelyOne) return values;
    const line = await faultyLine(text);
    throw refusal(`is cut off or is not valid JSON${line ? ` at line ${line}` : ''}`);
  }

  async *#lineRecords(): AsyncIterable<FileRecord> {
    let number = 0;
    for await (const line of linesOf(this.path)) {
      number++;
      const { text, isRecoded } = decode(line);
      if (!text.trim()) continue;
      const values = valuesIn(text);
      this.isCutOff = !values;
      if (!values) {
        this.damagedLines.push(number);
        yield { kind: 'kept', bytes: Buffer.from(line, 'latin1'), isDamaged: true };
        continue;
      }
      if (isRecoded) this.recodedLines.push(number);
      for (const record of this.#recordsOf(values, number)) yield record;
    }
  }

  *#recordsOf(values: Parsed[], line: number): Iterable<FileRecord> {
    for (const parsed of values) {
      const { value, source } = parsed;
      const isTypedLine = isObject(value) && typeof value.type === 'string' && !source.includes('\n');
      this.#isMemory ||= isTypedLine || isGraph(value) || (Array.isArray(value) && value.length === 0);
      for (const record of recordsIn(parsed)) {
        if (record.kind !== 'kept') this.#isMemory = true;
        else if (record.isDamaged && this.damagedLines.at(-1) !== line) this.damagedLines.push(line);
        yield record;
      }
    }
  }
}
