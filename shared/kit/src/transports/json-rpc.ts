import { type JSONRPCMessage, ProtocolErrorCode, type RequestId } from '@modelcontextprotocol/server';
import { isRecord } from '../tools/repair.ts';

/** The largest stdio line or HTTP body that a server reads. */
export const MAX_REQUEST_BYTES = 64 * 1024 * 1024;

export const tooLarge = (maxBytes: number): string =>
  `The message is over the limit of ${maxBytes / 2 ** 20} MiB. Send it in smaller parts.`;

export interface Serving {
  /** Answers what has been accepted, then ends every connection and subscription. */
  close(): Promise<void>;
}

/** JSON-RPC wants a null id where the request's own cannot be read, though the SDK's type has no room for it. */
export function errorResponse(id: RequestId | null, code: number, message: string): JSONRPCMessage {
  return { jsonrpc: '2.0', id: id as RequestId, error: { code, message } };
}

const isRequestId = (id: unknown): id is RequestId => typeof id === 'string' || typeof id === 'number';

/** The id to answer `message` under, however malformed the rest of it is. */
export const idOf = (message: unknown): RequestId | null =>
  isRecord(message) && isRequestId(message.id) ? message.id : null;

/** The id of the request that `message` cancels, if it is such a notification. */
export function cancelledId(message: unknown): RequestId | undefined {
  if (!isRecord(message) || message.method !== 'notifications/cancelled') return undefined;
  const id = isRecord(message.params) ? message.params.requestId : undefined;
  return isRequestId(id) ? id : undefined;
}

/** The SDK gives an unknown resource the 2026 code in every era. Clients of earlier revisions look for -32002. */
export function withLegacyErrorCode(message: JSONRPCMessage): JSONRPCMessage {
  if (!('error' in message)) return message;
  const { code, data } = message.error;
  const isNotFound = code === ProtocolErrorCode.InvalidParams && isRecord(data) && 'uri' in data;
  return isNotFound ? { ...message, error: { ...message.error, code: -32002 } } : message;
}

/** Parses a line or a body. Invalid UTF-8 throws, since replacing it would change the user's data unseen. */
export function parseJson(bytes: Uint8Array): unknown {
  return JSON.parse(strictUtf8.decode(bytes));
}

const strictUtf8 = new TextDecoder('utf-8', { fatal: true });
