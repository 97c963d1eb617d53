// JSON-RPC on stdio: one message on each line. A line that is not a valid message gets an error, and reading goes on.
// The transport tracks open requests in both directions. When the input ends, the server's own requests fail at once,
// and `finished` resolves after the last of the client's has been answered.
// https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/stdio
import type { Readable, Writable } from 'node:stream';
import type { JSONRPCMessage, RequestId, Transport } from '@modelcontextprotocol/server';
import {
  isJSONRPCNotification,
  isJSONRPCRequest,
  isJSONRPCResponse,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import { isRecord, orUndefined, parseJson } from '../common/json.ts';
import {
  cancelledId,
  errorResponse,
  idAtEdges,
  idOf,
  MAX_REQUEST_BYTES,
  tooLarge,
} from '../protocol/json-rpc.ts';
import { LineReader } from './line-reader.ts';

/** The one revision in which a line may be an array of messages. */
const BATCH_REVISION = '2025-03-26';

/** The requests of one batch that are still open, and the replies that wait for them. */
interface Batch {
  open: Set<RequestId>;
  replies: JSONRPCMessage[];
}

export class StdioTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  /** Resolves when the client can send no more and every request it sent has been answered. */
  readonly finished: Promise<void>;
  readonly #input: Readable;
  readonly #output: Writable;
  readonly #openRequests = new Map<RequestId, Batch | undefined>();
  readonly #sentRequests = new Set<RequestId>();
  #revision: string | undefined;
  #hasEnded = false;
  #finish = (): void => {};

  constructor(input: Readable, output: Writable) {
    this.#input = input;
    this.#output = output;
    this.finished = new Promise((resolve) => {
      this.#finish = resolve;
    });
  }

  async start(): Promise<void> {
    const lines = new LineReader(MAX_REQUEST_BYTES, {
      line: (bytes) => this.#readLine(bytes),
      oversized: (head, tail) =>
        this.#refuse(idAtEdges(head, tail), ProtocolErrorCode.InvalidRequest, tooLarge(MAX_REQUEST_BYTES)),
    });
    const end = (): void => {
      lines.endLine();
      this.endInput();
    };
    this.#input.on('data', (chunk: Buffer) => this.#hasEnded || lines.push(chunk));
    this.#input.on('end', end).on('error', end);
    // Nobody reads any more, so there is nobody to answer.
    this.#output.on('error', this.#finish);
  }

  setProtocolVersion(revision: string): void {
    this.#revision = revision;
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!('method' in message)) return this.#settle(message.id, message);
    if ('id' in message) this.#sentRequests.add(message.id);
    else this.#sentRequests.delete(cancelledId(message) as RequestId);
    if (this.#hasEnded && 'id' in message) this.#failSentRequests();
    else this.#write(message);
  }

  /** Accepts nothing more. What was accepted still gets its answer. */
  endInput(): void {
    this.#hasEnded = true;
    this.#failSentRequests();
    if (this.#openRequests.size === 0) this.#finish();
  }

  async close(): Promise<void> {
    this.#input.pause();
    await new Promise((flushed) => this.#output.write('', flushed));
    this.onclose?.();
  }

  /** Every message passes through here on its way to the SDK. */
  protected deliver(message: JSONRPCMessage): void {
    this.onmessage?.(message);
  }

  #readLine(bytes: Buffer): void {
    const value = orUndefined(() => parseJson(bytes));
    if (value === undefined) {
      const text = 'Parse error: send one UTF-8 JSON message on each line.';
      if (bytes.toString().trim() !== '') this.#refuse(null, ProtocolErrorCode.ParseError, text);
    } else if (Array.isArray(value) && value.length > 0 && this.#revision === BATCH_REVISION) {
      const batch: Batch = { open: new Set(), replies: [] };
      for (const item of value) this.#accept(item, batch);
      this.#flush(batch);
    } else this.#accept(value, undefined);
  }

  #accept(value: unknown, batch: Batch | undefined): void {
    if (!isMessage(value)) {
      const text = 'Invalid request: expected one JSON-RPC 2.0 object with "jsonrpc", "method" and "id".';
      // A response is never answered: its id is one of ours, and the exchange could go on for ever.
      if (looksLikeResponse(value)) this.#failSentRequest(idOf(value), 'its answer was malformed');
      else this.#refuse(idOf(value), ProtocolErrorCode.InvalidRequest, text, batch);
      return;
    }
    const cancelled = cancelledId(value);
    if (!('method' in value)) this.#sentRequests.delete(value.id as RequestId);
    // A listen request stays open until the connection ends, so the end must not wait for it.
    else if ('id' in value && value.method !== 'subscriptions/listen') {
      this.#openRequests.set(value.id, batch);
      batch?.open.add(value.id);
    } else if (cancelled !== undefined) this.#settle(cancelled, undefined);
    this.deliver(value);
  }

  #settle(id: RequestId | undefined, reply: JSONRPCMessage | undefined): void {
    const batch = this.#openRequests.get(id as RequestId);
    this.#openRequests.delete(id as RequestId);
    if (reply && batch) batch.replies.push(reply);
    else if (reply) this.#write(reply);
    if (batch?.open.delete(id as RequestId)) this.#flush(batch);
    if (this.#hasEnded && this.#openRequests.size === 0) this.#finish();
  }

  #flush(batch: Batch): void {
    if (batch.open.size === 0 && batch.replies.length > 0) this.#write(batch.replies.splice(0));
  }

  #refuse(id: RequestId | null, code: number, text: string, batch?: Batch): void {
    if (batch) batch.replies.push(errorResponse(id, code, text));
    else this.#write(errorResponse(id, code, text));
  }

  /** Calls that wait on the client must not wait for an answer that can no longer come. */
  #failSentRequests(): void {
    for (const id of this.#sentRequests) this.#failSentRequest(id, 'the client closed its end');
  }

  #failSentRequest(id: RequestId | null, reason: string): void {
    if (id === null || !this.#sentRequests.delete(id)) return;
    this.deliver(errorResponse(id, ProtocolErrorCode.InternalError, reason));
  }

  #write(value: JSONRPCMessage | JSONRPCMessage[]): void {
    this.#output.write(`${JSON.stringify(value)}\n`);
  }
}

/** Picks the one schema that can apply, because each failed parse is slow. */
function isMessage(value: unknown): value is JSONRPCMessage {
  if (!isRecord(value)) return false;
  if (!('method' in value)) return isJSONRPCResponse(value);
  return 'id' in value ? isJSONRPCRequest(value) : isJSONRPCNotification(value);
}

const looksLikeResponse = (value: unknown): boolean =>
  isRecord(value) && !('method' in value) && ('result' in value || 'error' in value);
