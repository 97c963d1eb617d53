import { appendFileSync, fstatSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, excerpt, UsageError } from '@plumbline-mcp/kit';
import { mask, maskText } from '../../domain/masking.ts';

const RECORD_VERSION = 1;

interface Origin {
  from: 'client' | 'server';
  /** The client's number in the report. */
  client: number | undefined;
  /** Ties together the lines of one HTTP request and its response. */
  exchange?: number;
}

/** Appends the wire to a file, a line as each thing happens, so that even a crash leaves it whole. */
export class Recorder {
  readonly #file: number;

  constructor(path: string) {
    try {
      mkdirSync(dirname(path), { recursive: true });
      this.#file = openSync(path, 'a', 0o600);
      // Windows opens a directory too.
      if (fstatSync(this.#file).isDirectory()) throw Object.assign(new Error(), { code: 'EISDIR' });
    } catch (error) {
      throw new UsageError(
        `--record cannot write to ${excerpt(path)} (${errorCode(error)}); name another file.`,
      );
    }
  }

  message(origin: Origin, message: unknown): void {
    this.#write(origin, { message: mask(message) });
  }

  /** What was sent in place of a message. */
  text(origin: Origin, text: string): void {
    this.#write(origin, { text: maskText(text) });
  }

  http(origin: Origin, head: Record<string, unknown>): void {
    this.#write(origin, { http: mask(head) });
  }

  #write(origin: Origin, content: object): void {
    const line = { version: RECORD_VERSION, time: new Date().toISOString(), ...origin, ...content };
    appendFileSync(this.#file, `${JSON.stringify(line)}\n`);
  }
}
