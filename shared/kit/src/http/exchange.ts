import type { IncomingMessage } from 'node:http';
import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { isRecord } from '../common/json.ts';
import { errorResponse, idOf } from '../protocol/json-rpc.ts';

export const pathOf = ({ url = '' }: IncomingMessage): string => url.split('?', 1)[0] ?? '';

type Fields = Record<string, string>;

export const requestIdOf = (body: unknown) => (isRecord(body) && 'method' in body ? idOf(body) : null);

/** An HTTP error with a JSON-RPC error as its body, under the id of the request `body` if that is given. */
export function refusal(status: number, code: number, message: string, headers?: Fields, body?: unknown) {
  return Response.json(errorResponse(requestIdOf(body), code, message), { status, headers });
}

export const badRequest = (status: number, message: string, headers?: Fields): Response =>
  refusal(status, ProtocolErrorCode.InvalidRequest, message, headers);

export const tryLater = (status: 429 | 503, message: string, seconds = 5): Response =>
  refusal(status, ProtocolErrorCode.InternalError, message, { 'retry-after': String(seconds) });
