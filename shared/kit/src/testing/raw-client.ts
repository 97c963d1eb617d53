import { createInterface } from 'node:readline';
import { expect, onTestFinished } from 'vitest';
import { ServerProcess } from '../client/process.ts';
import type { Era } from '../definitions/context.ts';
import { showLogOnFailure } from './checks.ts';
import { bundleCommand, type ConnectOptions } from './connect.ts';

interface Message {
  id?: string | number | null;
  method?: string;
  params?: Record<string, unknown>;
  result?: Record<string, unknown>;
  error?: { code: number; message: string };
}

const CLIENT_INFO = { name: 'raw', version: '1' };

/** Speaks to a server's stdio line by line, for what a correct client would never send or would hide. */
export class RawClient {
  readonly process: ServerProcess;
  /** Every line of stdout. */
  readonly lines: string[] = [];
  #envelope: Record<string, unknown> | undefined;
  #lastId = 0;

  constructor(bundle: string | URL, options: ConnectOptions = {}) {
    this.process = new ServerProcess(bundleCommand(bundle, options));
    createInterface({ input: this.process.child.stdout }).on('line', (line) => this.lines.push(line));
    onTestFinished(async () => void (await this.process.stop()));
    showLogOnFailure(() => this.process.stderr);
  }

  get messages(): Message[] {
    return this.lines.flatMap((line) => JSON.parse(line));
  }

  async open(era: Era, { revision = '2025-11-25', capabilities = {} } = {}): Promise<Message> {
    if (era === 'modern') {
      this.#envelope = {
        'io.modelcontextprotocol/protocolVersion': '2026-07-28',
        'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
        'io.modelcontextprotocol/clientCapabilities': capabilities,
      };
      return this.request('server/discover');
    }
    const reply = await this.request('initialize', {
      protocolVersion: revision,
      capabilities,
      clientInfo: CLIENT_INFO,
    });
    this.write({ jsonrpc: '2.0', method: 'notifications/initialized' });
    return reply;
  }

  /** Writes an object as one line of JSON, and anything else as it is. */
  write(data: string | Uint8Array | object): void {
    const isRaw = typeof data === 'string' || data instanceof Uint8Array;
    this.process.child.stdin.write(isRaw ? data : `${JSON.stringify(data)}\n`);
  }

  /** Sends a request without waiting, and returns its id. */
  send(method: string, params: Record<string, unknown> = {}): number {
    const _meta = this.#envelope ? { ...this.#envelope, ...(params._meta as object) } : params._meta;
    this.write({ jsonrpc: '2.0', id: ++this.#lastId, method, params: { ...params, _meta } });
    return this.#lastId;
  }

  request(method: string, params?: Record<string, unknown>): Promise<Message> {
    return this.replyTo(this.send(method, params));
  }

  async replyTo(id: string | number): Promise<Message> {
    const find = () => this.messages.find((message) => message.id === id && !message.method);
    await expect.poll(find, { interval: 5 }).toBeDefined();
    return find() as Message;
  }
}
