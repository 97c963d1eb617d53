import type { IncomingMessage } from 'node:http';
import { isJsonContentType, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { isRecord, orUndefined, parseJson } from '../common/json.ts';
import type { Body } from '../protocol/extension.ts';
import { EDGE_BYTES, errorResponse, idAtEdges, idOf, tooLarge } from '../protocol/json-rpc.ts';

/** Of a request that is refused unread, this much is read, for this long, to find its id. */
const PEEK_BYTES = 256 * 1024;
const PEEK_MS = 500;

export const pathOf = ({ url = '' }: IncomingMessage): string => url.split('?', 1)[0] ?? '';

type Fields = Record<string, string>;

const requestIdOf = (body: unknown) => (isRecord(body) && 'method' in body ? idOf(body) : null);

/** An HTTP error with a JSON-RPC error as its body, under the id of the request `body` if that is given. */
export function refusal(status: number, code: number, message: string, headers?: Fields, body?: unknown) {
  return Response.json(errorResponse(requestIdOf(body), code, message), { status, headers });
}

export const badRequest = (status: number, message: string, headers?: Fields): Response =>
  refusal(status, ProtocolErrorCode.InvalidRequest, message, headers);

export const tryLater = (status: 429 | 503, message: string, seconds = 5): Response =>
  refusal(status, ProtocolErrorCode.InternalError, message, { 'retry-after': String(seconds) });

/**
 * Puts the request's id on a refusal, the SDK's included: without it some clients wait for an answer until they time out.
 * Where no id can be read, JSON-RPC says null, but the schemas from 2025-11-25 say to leave it out.
 */
export async function withRequestId(response: Response, incoming: IncomingMessage, read?: Body) {
  if (response.status < 400 || !isJsonContentType(response.headers.get('content-type'))) return response;
  const { body, unusable } = read ?? (await readBody(incoming, PEEK_BYTES, PEEK_MS));
  const none = String(incoming.headers['mcp-protocol-version'] ?? '') >= '2025-11-25' ? undefined : null;
  const message = (await response.json()) as { id?: unknown };
  const id = message.id ?? requestIdOf(body) ?? unusable?.id ?? none;
  return Response.json({ ...message, id }, { status: response.status, headers: response.headers });
}

/** Reads from Node's own stream, which is several times cheaper than reading the web Request. */
export async function readBody(incoming: IncomingMessage, maxBytes: number, ms?: number): Promise<Body> {
  if (incoming.method !== 'POST') return { body: undefined };
  const isJson = isJsonContentType(incoming.headers['content-type'] ?? null);
  const isRefused = !isJson || Number(incoming.headers['content-length']) > maxBytes;
  const reading = isRefused ? collect(incoming, PEEK_BYTES, PEEK_MS) : collect(incoming, maxBytes, ms);
  const { bytes, isWhole } = await reading;
  const body = isWhole && !isRefused ? orUndefined(() => parseJson(bytes)) : undefined;
  if (body !== undefined) return { body };

  const tail = isWhole ? bytes.subarray(-EDGE_BYTES).toString() : '';
  const id = idAtEdges(bytes.subarray(0, EDGE_BYTES).toString(), tail);
  const needsJson = 'Send the body as Content-Type: application/json.';
  if (!isJson) return { body, unusable: { id, refusal: badRequest(415, needsJson) } };
  if (isRefused || !isWhole) return { body, unusable: { id, refusal: badRequest(413, tooLarge(maxBytes)) } };
  const message = 'Parse error: the body must be one UTF-8 JSON message.';
  return { body, unusable: { bytes, refusal: refusal(400, ProtocolErrorCode.ParseError, message) } };
}

/** Gives only the first chunk if the body passes the limit or the time, or if the client goes before its end. */
function collect(incoming: IncomingMessage, maxBytes: number, timeoutMs?: number) {
  return new Promise<{ bytes: Buffer; isWhole: boolean }>((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const giveUp = () => resolve({ bytes: Buffer.concat(chunks.splice(0).slice(0, 1)), isWhole: false });
    if (timeoutMs) setTimeout(giveUp, timeoutMs).unref();
    incoming.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) giveUp();
    });
    incoming.on('end', () => resolve({ bytes: Buffer.concat(chunks.splice(0)), isWhole: true }));
    incoming.on('error', giveUp);
  });
}
