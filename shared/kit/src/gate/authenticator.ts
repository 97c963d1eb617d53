import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { refusal } from '../transports/http-exchange.ts';

/** Who a request is from. */
export interface Identity {
  subject?: string | undefined;
  /** Undefined if it may use every tool. */
  refuseWriting?: ((body: unknown) => Response) | undefined;
  /** When its token runs out, in milliseconds since the epoch. */
  expiresAt?: number | undefined;
}

export type Verdict = { identity: Identity } | { refused: Response };

export interface Authenticator {
  authenticate(token: string | undefined): Verdict | Promise<Verdict>;
  /** The answer to a path that anyone may read, if this is one. */
  publicDocument?(path: string): Response | undefined;
}

export const bearerTokenOf = (authorization: string | undefined): string | undefined =>
  /^Bearer +(.+)$/i.exec(authorization ?? '')?.[1];

/** A 401 or 403 with the challenge of RFC 6750. `body` is the request's, if it has been read. */
export function challenge(
  status: 401 | 403,
  message: string,
  fields: Record<string, string | undefined>,
  body?: unknown,
): Response {
  const parameters = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}="${value}"` : []));
  const header = `Bearer ${parameters.join(', ')}`;
  return refusal(status, ProtocolErrorCode.InvalidRequest, message, { 'www-authenticate': header }, body);
}

export const OPEN_TO_ALL: Authenticator = { authenticate: () => ({ identity: {} }) };
