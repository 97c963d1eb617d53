import { createHash, timingSafeEqual } from 'node:crypto';
import { type Authenticator, challenge } from './authenticator.ts';

/** Digests have one length, so the time that a comparison takes tells nothing of the secret's. */
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

export function sharedTokenAuthenticator(secret: string): Authenticator {
  const expected = digest(secret);
  return {
    authenticate(token) {
      if (token !== undefined && timingSafeEqual(digest(token), expected)) return { identity: {} };
      const fields = { realm: 'mcp', error: token === undefined ? undefined : 'invalid_token' };
      return { refused: challenge(401, "Send this server's token as Authorization: Bearer TOKEN.", fields) };
    },
  };
}
