import { createRemoteJWKSet, type JWTVerifyGetKey } from 'jose';
import * as z from 'zod';
import { excerpt } from '../../common/wording.ts';
import { isLoopback } from '../settings.ts';

const TIMEOUT_MS = 5000;

/** The issuer is asked again no sooner than this, whether it was down or a token named a key that we lack. */
const COOLDOWN_MS = 1000;

export interface Issuer {
  /** As its own metadata spells it, which is what its tokens say. */
  name: string;
  keys: JWTVerifyGetKey;
}

/** Finds the issuer once. A failure is tried again later, so the server may start before its issuer does. */
export function issuerFinder(url: string): () => Promise<Issuer> {
  let found: Promise<Issuer> | undefined;
  const forget = (): void => {
    found = undefined;
  };
  return () => {
    found ??= discover(url).catch((error) => {
      setTimeout(forget, COOLDOWN_MS).unref();
      throw error;
    });
    return found;
  };
}

async function discover(url: string): Promise<Issuer> {
  const { origin, pathname } = new URL(url);
  const path = withoutSlash(pathname);
  const locations = new Set([
    `${origin}/.well-known/oauth-authorization-server${path}`,
    `${origin}/.well-known/openid-configuration${path}`,
    `${origin}${path}/.well-known/openid-configuration`,
  ]);
  const metadataSchema = z.object({ issuer: z.url(), jwks_uri: z.url() });
  let fault = 'it publishes no metadata with its own name and a jwks_uri';
  for (const location of locations) {
    const response = await fetch(location, { redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) });
    const { data } = metadataSchema.safeParse(await response.json().catch(() => undefined));
    if (!data) continue;
    if (normalized(data.issuer) !== normalized(url)) {
      fault = `it names itself ${excerpt(data.issuer)}; if that is right, give it as --auth-issuer`;
      continue;
    }
    const keysUrl = new URL(data.jwks_uri);
    if (keysUrl.protocol !== 'https:' && !isLoopback(keysUrl.hostname))
      throw new Error('its jwks_uri is not https');
    const options = { cooldownDuration: COOLDOWN_MS, timeoutDuration: TIMEOUT_MS };
    return { name: data.issuer, keys: createRemoteJWKSet(keysUrl, options) };
  }
  throw new Error(fault);
}

const withoutSlash = (text: string): string => text.replace(/\/$/, '');

/** What people type may differ from an issuer's name in the case of its host, a default port or a final slash. */
const normalized = (url: string): string => withoutSlash(new URL(url).href);
