import type { IncomingMessage } from 'node:http';
import { isJsonContentType, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { orUndefined, parseJson } from '../common/json.ts';
import type { Body } from '../protocol/extension.ts';
import { EDGE_BYTES, idAtEdges, tooLarge } from '../protocol/json-rpc.ts';
import { badRequest, refusal, requestIdOf } from './exchange.ts';

/** Of a request that is refused unread, this much is read, for this long, to find its id. */
const PEEK = { maxBytes: 256 * 1024, timeoutMs: 500 };
/** A body up to this size costs no more than its socket does. */
const SMALL_BYTES = 64 * 1024;

interface BodyLimits {
  maxBytes: number;
  timeoutMs?: number;
  /** Asked before a large body is read, with the most that it can be. Returns the refusal, if any. */
  admitLarge?(bytes: number): Promise<Response | undefined>;
}

/** Reads from Node's own stream, which is several times cheaper than reading the web Request. */
export async function readBody(incoming: IncomingMessage, limits: BodyLimits): Promise<Body> {
  if (incoming.method !== 'POST') return { body: undefined };
  const refusedUnread = await checkHead(incoming, limits);
  const { bytes, isWhole, refused } = await collect(incoming, refusedUnread ? PEEK : limits);
  const body = isWhole && !refusedUnread ? orUndefined(() => parseJson(bytes)) : undefined;
  if (body !== undefined) return { body };

  const reason = refusedUnread ?? refused;
  const tail = isWhole ? bytes.subarray(-EDGE_BYTES).toString() : '';
  const id = idAtEdges(bytes.subarray(0, EDGE_BYTES).toString(), tail);
  if (reason) return { body, unusable: { id, refusal: reason } };
  const message = 'Parse error: the body must be one UTF-8 JSON message.';
  return { body, unusable: { bytes, refusal: refusal(400, ProtocolErrorCode.ParseError, message) } };
}

async function checkHead({ headers }: IncomingMessage, { maxBytes, admitLarge }: BodyLimits) {
  if (!isJsonContentType(headers['content-type'] ?? null))
    return badRequest(415, 'Send the body as Content-Type: application/json.');
  const length = Number(headers['content-length']);
  if (length > maxBytes) return badRequest(413, tooLarge(maxBytes));
  return length > SMALL_BYTES ? admitLarge?.(length) : undefined;
}

/** Gives only the first chunk of a body that is refused on the way, or whose client goes before its end. */
function collect(incoming: IncomingMessage, { maxBytes, timeoutMs, admitLarge }: BodyLimits) {
  return new Promise<{ bytes: Buffer; isWhole: boolean; refused?: Response }>((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const giveUp = (refused: Response): void => {
      incoming.off('data', take).resume();
      resolve({ bytes: Buffer.concat(chunks.splice(0).slice(0, 1)), isWhole: false, refused });
    };
    const onStall = (): void =>
      giveUp(badRequest(408, 'The body stopped arriving. Send it again.', { connection: 'close' }));
    const take = async (chunk: Buffer): Promise<void> => {
      const wasSmall = size <= SMALL_BYTES;
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) return giveUp(badRequest(413, tooLarge(maxBytes)));
      // A body of unknown length is found to be large only now.
      if (!admitLarge || !wasSmall || size <= SMALL_BYTES || incoming.headers['content-length']) return;
      incoming.pause();
      const refused = await admitLarge(maxBytes);
      if (refused) giveUp(refused);
      else incoming.resume();
    };
    if (incoming.destroyed) return onStall();
    if (timeoutMs) setTimeout(onStall, timeoutMs).unref();
    incoming.on('data', take).on('timeout', onStall).on('error', onStall);
    incoming.on('end', () => resolve({ bytes: Buffer.concat(chunks.splice(0)), isWhole: true }));
  });
}

/**
 * Puts the request's id on a refusal, the SDK's included: without it some clients wait for an answer until they time out.
 * Where no id can be read, JSON-RPC says null, but the schemas from 2025-11-25 say to leave it out.
 */
export async function withRequestId(response: Response, incoming: IncomingMessage, read?: Body) {
  if (response.status < 400 || !isJsonContentType(response.headers.get('content-type'))) return response;
  const { body, unusable } = read ?? (await readBody(incoming, PEEK));
  const none = String(incoming.headers['mcp-protocol-version'] ?? '') >= '2025-11-25' ? undefined : null;
  const message = (await response.json()) as { id?: unknown };
  const id = message.id ?? requestIdOf(body) ?? unusable?.id ?? none;
  return Response.json({ ...message, id }, { status: response.status, headers: response.headers });
}
