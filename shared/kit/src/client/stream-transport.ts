import type { Readable, Writable } from 'node:stream';
import {
  type JSONRPCMessage,
  ReadBuffer,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client';

/** The client's end of stdio, over streams that the caller owns: a child's pipes, or a pair in memory. */
export class StreamTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onerror?: (error: Error) => void;
  onclose?: () => void;
  readonly #fromServer: Readable;
  readonly #toServer: Writable;

  constructor(fromServer: Readable, toServer: Writable) {
    this.#fromServer = fromServer;
    this.#toServer = toServer;
  }

  async start(): Promise<void> {
    const buffer = new ReadBuffer();
    this.#fromServer.on('close', () => this.onclose?.());
    this.#fromServer.on('data', (chunk: Buffer) => {
      try {
        buffer.append(chunk);
        for (let message = buffer.readMessage(); message; message = buffer.readMessage()) {
          this.onmessage?.(message);
        }
      } catch (error) {
        this.onerror?.(error as Error);
      }
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#toServer.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    this.#toServer.end();
    this.onclose?.();
  }
}
