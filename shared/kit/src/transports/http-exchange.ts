import type { IncomingMessage, ServerResponse } from 'node:http';
import { isJsonContentType, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { isRecord } from '../tools/repair.ts';
import { errorResponse, idOf, parseJson, tooLarge } from './json-rpc.ts';

interface Body {
  /** The parsed body of a POST. */
  body: unknown;
  /** The answer to a body that cannot be used, with the bytes if they were read. */
  unusable?: { refusal: Response; bytes?: Buffer | undefined };
}

/** One HTTP request with its body. */
export interface Exchange extends Body {
  request: Request;
  path: string;
  outgoing: ServerResponse;
  /** Whom its access token names. */
  subject: string | undefined;
  /** Calls back when the response is complete or the client has gone. */
  onEnd(callback: () => void): void;
}

export const pathOf = ({ url = '' }: IncomingMessage): string => url.split('?', 1)[0] ?? '';

/** With the request's `body` it goes under that request's id, so that the client can tell which call failed. */
export function refusal(
  status: number,
  code: number,
  message: string,
  headers?: Record<string, string>,
  body?: unknown,
): Response {
  const id = isRecord(body) && 'method' in body ? idOf(body) : null;
  return Response.json(errorResponse(id, code, message), { status, headers });
}

/** Reads from Node's own stream, which is several times cheaper than reading the web Request. */
export async function readBody(incoming: IncomingMessage, maxBytes: number): Promise<Body> {
  if (incoming.method !== 'POST') return { body: undefined };
  if (!isJsonContentType(incoming.headers['content-type'] ?? null)) {
    return unusable(
      415,
      ProtocolErrorCode.InvalidRequest,
      'Send the body as Content-Type: application/json.',
    );
  }
  const isDeclaredTooLarge = Number(incoming.headers['content-length']) > maxBytes;
  const bytes = isDeclaredTooLarge ? undefined : await collect(incoming, maxBytes);
  if (!bytes) return unusable(413, ProtocolErrorCode.InvalidRequest, tooLarge(maxBytes));
  try {
    return { body: parseJson(bytes) };
  } catch {
    const message = 'Parse error: the body must be one UTF-8 JSON message.';
    return unusable(400, ProtocolErrorCode.ParseError, message, bytes);
  }
}

function unusable(status: number, code: number, message: string, bytes?: Buffer): Body {
  return { body: undefined, unusable: { refusal: refusal(status, code, message), bytes } };
}

/** Undefined once the body passes the limit, or if the client goes before its end. */
function collect(incoming: IncomingMessage, maxBytes: number): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    incoming.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= maxBytes) chunks.push(chunk);
      else resolve(undefined);
    });
    incoming.on('end', () => resolve(Buffer.concat(chunks.splice(0))));
    incoming.on('error', () => resolve(undefined));
  });
}
