import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';

const CRASH_STATUS = 70;

export const asLine = (text: string): string => `${text}\n`;
export const asEvent = (text: string): string => `event: message\ndata: ${text}\n\n`;

export const EVENT_STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache, no-transform',
  'x-accel-buffering': 'no',
};

export interface Framing {
  frame(text: string): string;
  /** Ends the stream in the way that its transport breaks. */
  drop(): void;
  /** What the `crash` fault does, if not end the process. */
  crash?(): void;
}

/** Writes messages to a stream in order, so that none lands between the pieces of another. */
export class Outlet {
  readonly #stream: Writable;
  readonly #options: Framing;
  readonly #onSend: ((text: string) => unknown) | undefined;
  #queue = Promise.resolve();

  constructor(stream: Writable, options: Framing, onSend?: (text: string) => unknown) {
    this.#stream = stream;
    this.#options = options;
    this.#onSend = onSend;
  }

  send(text: string, pauseMs?: number): Promise<void> {
    return this.#enqueue(async () => {
      this.#onSend?.(text);
      const frame = this.#options.frame(text);
      if (pauseMs === undefined) return this.#write(frame);
      for (const [index, piece] of piecesOf(frame).entries()) {
        if (index > 0) await sleep(pauseMs);
        await this.#write(piece);
      }
    });
  }

  /** Sends bytes that are no message, such as an event's id. */
  sendRaw(text: string): Promise<void> {
    return this.#enqueue(() => this.#write(text));
  }

  breakOff(text: string): Promise<void> {
    return this.#enqueue(async () => {
      const frame = Buffer.from(this.#options.frame(text));
      await this.#write(frame.subarray(0, frame.length >> 1));
      // A client discards what it has not yet read from a socket that breaks.
      await sleep(50);
      this.#options.drop();
    });
  }

  /** Crashes once all before has been written. */
  crash(): void {
    void this.#enqueue(async () => (this.#options.crash ?? (() => process.exit(CRASH_STATUS)))());
  }

  #enqueue(step: () => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(step);
    return this.#queue;
  }

  async #write(data: string | Buffer): Promise<void> {
    if (this.#stream.writableEnded || this.#stream.destroyed) return;
    await new Promise((written) => this.#stream.write(data, written));
  }
}

/** Cuts inside a character where there is one of several bytes, since that is what breaks careless readers. */
export function piecesOf(frame: string): Buffer[] {
  const bytes = Buffer.from(frame);
  const insideCharacter = bytes.findIndex((byte) => byte >> 6 === 0b10);
  const cut = insideCharacter > 0 ? insideCharacter : bytes.length >> 1;
  return [bytes.subarray(0, cut), bytes.subarray(cut, -1), bytes.subarray(-1)];
}
