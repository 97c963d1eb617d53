// https://modelcontextprotocol.io/specification/2026-07-28/basic#messages
import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/server';
import { isRecord, orUndefined } from '../common/json.ts';
import type { Era } from '../definitions/context.ts';

export const MODERN_REVISION = '2026-07-28';

/** The era of a protocol revision. Revisions are dates, so they compare as text. */
export const eraOf = (revision: string): Era => (revision >= MODERN_REVISION ? 'modern' : 'legacy');

/** The largest stdio line or HTTP body that a server reads. */
export const MAX_REQUEST_BYTES = 64 * 1024 * 1024;

export const tooLarge = (maxBytes: number): string =>
  `The message is over the limit of ${maxBytes / 2 ** 20} MiB. Send it in smaller parts.`;

export interface Serving {
  /** Answers what has been accepted, then ends every connection and subscription. */
  close(): Promise<void>;
}

/** JSON-RPC wants a null id where the request's own cannot be read, though the SDK's type has no room for it. */
export function errorResponse(
  id: RequestId | null,
  code: number,
  message: string,
  data?: unknown,
): JSONRPCMessage {
  return { jsonrpc: '2.0', id: id as RequestId, error: { code, message, data } };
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

/** How much of each end of an unreadable message is searched for its id. */
export const EDGE_BYTES = 256;

/** Clients write the id before or after the params, and finding it lets their call fail instead of hang. */
export function idAtEdges(head: string, tail: string): RequestId | null {
  const id = String.raw`"id"\s*:\s*(-?\d+|"[^"\\]*")`;
  const found = new RegExp(`^\\s*\\{[^{]*?${id}`).exec(head) ?? new RegExp(`${id}[^{}]*\\}\\s*$`).exec(tail);
  return orUndefined(() => JSON.parse(found?.[1] ?? '')) ?? null;
}
