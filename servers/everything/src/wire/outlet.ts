import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Channel, piecesOf } from '../faults/replies.ts';

export const asLine = (text: string): string => `${text}\n`;
export const asEvent = (text: string): string => `event: message\ndata: ${text}\n\n`;

export const EVENT_STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache, no-transform',
  'x-accel-buffering': 'no',
};

interface OutletOptions {
  frame(text: string): string;
  /** Ends the stream in the way that its transport breaks. */
  drop(): void;
  crash(): void;
  /** Hears each message as it leaves. */
  onSend?(text: string): void;
}

/** Writes messages to a stream in order, so that none lands between the pieces of another. */
export class Outlet implements Channel {
  readonly crash: () => void;
  readonly #stream: Writable;
  readonly #options: OutletOptions;
  #queue = Promise.resolve();

  constructor(stream: Writable, options: OutletOptions) {
    this.#stream = stream;
    this.#options = options;
    this.crash = () => void this.#enqueue(async () => options.crash());
  }

  send(text: string, pauseMs?: number): Promise<void> {
    return this.#enqueue(async () => {
      this.#options.onSend?.(text);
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

  #enqueue(step: () => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(step);
    return this.#queue;
  }

  async #write(data: string | Buffer): Promise<void> {
    if (this.#stream.writableEnded || this.#stream.destroyed) return;
    await new Promise((written) => this.#stream.write(data, written));
  }
}
