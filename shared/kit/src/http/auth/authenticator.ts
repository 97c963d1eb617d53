// The SDK's `requireBearerAuth` is not used: its errors are OAuth bodies without the request's id, and it calls a
// missing token invalid, which RFC 6750 (section 3.1) advises against.
import { timingSafeEqual } from 'node:crypto';
import { sha256 } from '../../common/sha256.ts';
import { badRequest } from '../exchange.ts';

/** Who a request is from. */
export interface Identity {
  /** The response, if the token is missing or not accepted. */
  refused?: Response;
  subject?: string;
  /** Set if it may use only the tools that read. */
  refuseWriting?: () => Response;
  /** When its token expires, in milliseconds since the epoch. */
  expiresAt?: number;
}

export interface Authenticator {
  authenticate(token: string | undefined): Identity | Promise<Identity>;
  /** The response for a path that anyone may read, if this is one. */
  publicDocument?(path: string): Promise<Response> | undefined;
}

/** A 401 or 403 with the challenge of RFC 6750. */
export function challenge(
  status: 401 | 403,
  message: string,
  fields: Record<string, string | undefined>,
): Response {
  const parameters = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}="${value}"` : []));
  return badRequest(status, message, { 'www-authenticate': `Bearer ${parameters.join(', ')}` });
}

/** Accepts one secret, from MCP_AUTH_TOKEN. */
export function sharedTokenAuthenticator(secret: string): Authenticator {
  // Digests all have one length, so the time that a comparison takes does not reveal the secret's.
  const digest = (text: string): Buffer => sha256().update(text).digest();
  return {
    authenticate(token) {
      if (token !== undefined && timingSafeEqual(digest(token), digest(secret))) return {};
      const fields = { realm: 'mcp', error: token && 'invalid_token' };
      return { refused: challenge(401, "Send this server's token as Authorization: Bearer TOKEN.", fields) };
    },
  };
}
