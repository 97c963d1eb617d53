// Where version 2.6 of the SDK falls short, and what the kit does about it. Recheck each one when the SDK is upgraded.
//
// Four are too large for this file:
// - Its stdio transport ignores a malformed line, and exits on one over 10 MiB: ../stdio/transport.ts.
// - It serves 2025 HTTP clients without sessions, so without roots, sampling or subscriptions: ../http/sessions.ts.
// - On Node it loads a JSON Schema validator ten times the size of its portable one: the alias in bundle/compile.js.
// - Its schemas are not marked as pure, so each start would build them all: `dropUnusedSchemas` in bundle/compile.js.
import type { JSONRPCMessage, JSONRPCRequest, ServerContext } from '@modelcontextprotocol/server';
import {
  PROTOCOL_VERSION_META_KEY,
  ProtocolErrorCode,
  UnsupportedProtocolVersionError,
  UriTemplate,
} from '@modelcontextprotocol/server';
import { isRecord, orUndefined } from '../common/json.ts';
import { excerpt } from '../common/wording.ts';
import { errorResponse, MODERN_REVISION } from './json-rpc.ts';
import { listenerOf, type Subscriptions } from './subscriptions.ts';

/** It gives an unknown resource the 2026 code in every era. Clients of earlier revisions look for -32002. */
export function withLegacyErrorCode(message: JSONRPCMessage): JSONRPCMessage {
  if (!('error' in message)) return message;
  const { code, data } = message.error;
  const isNotFound = code === ProtocolErrorCode.InvalidParams && isRecord(data) && 'uri' in data;
  return isNotFound ? { ...message, error: { ...message.error, code: -32002 } } : message;
}

/** Each 2026 request names its revision, but on stdio the SDK checks only the first. */
export function refuseOtherRevision(message: JSONRPCMessage): JSONRPCMessage | undefined {
  if (!('method' in message && 'id' in message) || message.method === 'initialize') return undefined;
  const requested = message.params?._meta?.[PROTOCOL_VERSION_META_KEY];
  if (typeof requested !== 'string' || requested === MODERN_REVISION) return undefined;
  const error = new UnsupportedProtocolVersionError({
    supported: [MODERN_REVISION],
    requested: excerpt(requested),
  });
  return errorResponse(message.id, error.code, error.message, error.data);
}

/** Its `getClientCapabilities` and `getClientVersion` are empty on 2026 stdio, where each request carries both. */
export const fromEnvelope = <Value>(request: ServerContext | undefined, key: string): Value | undefined =>
  (request?.mcpReq.envelope as Record<string, Value> | undefined)?.[key];

export const isListenRequest = (message: unknown): message is JSONRPCRequest =>
  isRecord(message) && message.method === 'subscriptions/listen' && 'id' in message;

/**
 * It answers `subscriptions/listen` without telling the server which URIs were asked for, so the transports call this
 * first. It starts the watches, and returns the request without the refused URIs, which the SDK then acknowledges.
 */
export async function startListening(
  subscriptions: Subscriptions,
  request: JSONRPCRequest,
): Promise<JSONRPCRequest> {
  const filter = request.params?.notifications;
  const wanted = isRecord(filter) && filter.resourceSubscriptions;
  if (!Array.isArray(wanted) || !wanted.every((uri) => typeof uri === 'string')) return request;
  const resourceSubscriptions = await subscriptions.addAll(wanted, listenerOf(request.id));
  return {
    ...request,
    params: { ...request.params, notifications: { ...(filter as object), resourceSubscriptions } },
  };
}

/** Its templates match `{?a,b}` only when both are given, in that order. In RFC 6570 each is optional. */
export function matchUri(template: UriTemplate, uri: string): Record<string, string> | undefined {
  const [, path, names] = /^(.*?)((?:\{[?&][^}]*\})+)$/.exec(template.toString()) ?? [];
  const [before = '', ...query] = names ? uri.split('?') : [uri];
  const variables = (path === undefined ? template : new UriTemplate(path)).match(before);
  if (!variables) return undefined;
  // People type URIs too, and leave a literal % as it is.
  const decode = (value: string): string => orUndefined(() => decodeURIComponent(value)) ?? value;
  return Object.fromEntries([
    ...[...new URLSearchParams(query.join('?'))].filter(([name]) => template.variableNames.includes(name)),
    ...Object.entries(variables).map(([name, value]) => [name, decode(String(value))]),
  ]);
}
