import { orUndefined, sha256 } from '@plumbline-mcp/kit';
import { isRecord } from '@plumbline-mcp/kit/extend';

// What is on the wire may be anything, so these shapes promise little and check it by hand.

export type Fields = Record<string, unknown>;
export type Id = string | number;

export interface Request {
  id: Id;
  method: string;
  params: Fields;
}

export const REVISIONS = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25', '2026-07-28'] as const;

export const LIST_METHODS = [
  'tools/list',
  'prompts/list',
  'resources/list',
  'resources/templates/list',
] as const;

export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});

export const isId = (id: unknown): id is Id => typeof id === 'string' || Number.isInteger(id);

export function asRequest(message: unknown): Request | undefined {
  const { id, method, params } = fieldsOf(message);
  return typeof method === 'string' && isId(id) ? { id, method, params: fieldsOf(params) } : undefined;
}

export const isReply = (message: unknown): message is Fields =>
  isRecord(message) && !('method' in message) && ('result' in message || 'error' in message);

/** A field of the envelope that each 2026 request carries in its `_meta`. */
export const enveloped = (
  params: Fields,
  name: 'protocolVersion' | 'clientInfo' | 'clientCapabilities',
): unknown => fieldsOf(params._meta)[`io.modelcontextprotocol/${name}`];

export const hasEnvelope = (params: Fields): boolean => enveloped(params, 'protocolVersion') !== undefined;

export const digest = (...parts: unknown[]): string =>
  sha256().update(JSON.stringify(parts)).digest('base64');

/** The same for a request and for its repetition under another id. */
export const callOf = ({ method, params }: Request): string =>
  digest(method, params.name, params.uri, params.cursor, params.taskId, params.arguments ?? {});

/** Undefined if `text` is not JSON. */
export const tryParse = (text: string): unknown => orUndefined(() => JSON.parse(text));
