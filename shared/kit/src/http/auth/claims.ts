// Reads a token whose signature has been verified.
import type { JWTHeaderParameters, JWTPayload } from 'jose';
import { isRecord } from '../../common/json.ts';
import { excerpt } from '../../common/wording.ts';

/** The strings in these claims. A name that is no claim is taken as a path, such as `realm_access.roles`. */
export function stringsIn(claims: JWTPayload, names: string[]): string[] {
  const descend = (value: unknown, key: string): unknown => (isRecord(value) ? value[key] : undefined);
  return names
    .flatMap((name) => claims[name] ?? name.split('.').reduce(descend, claims))
    .filter((value) => typeof value === 'string');
}

/** A client may write the scheme and host of a resource in capitals, and the issuer repeats what it wrote. */
const canonical = (audience: string): string =>
  audience.replace(/^https?:\/\/[^/?#]*/i, (origin) => origin.toLowerCase());

export function isForAudience(claims: JWTPayload, audiences: string[]): boolean {
  const named = stringsIn(claims, ['aud']).map(canonical);
  return audiences.some((audience) => named.includes(canonical(audience)));
}

/** An issuer signs much besides bearer access tokens with the same key. Says what this is, if it is one of those. */
export function unusableKind(header: JWTHeaderParameters, claims: JWTPayload): string | undefined {
  // RFC 7800: it is valid only with a proof of that key (DPoP or mutual TLS), which is not checked here.
  if (claims.cnf !== undefined) return 'bound to a key by its "cnf" claim';
  // RFC 8725, section 3.11: other kinds have types of their own, such as oauth-id-jag+jwt or logout+jwt.
  const type = String(header.typ);
  if (type.includes('+') && !/\bat\+jwt$/i.test(type)) return `of the type ${excerpt(type)}`;
  // Keycloak and Cognito give the type in a claim.
  const use = stringsIn(claims, ['typ', 'token_use']).find((each) =>
    /^(id|idjag|refresh|offline|logout)$/i.test(each),
  );
  if (use) return `of the type ${use}`;
  // Most issuers leave an ID token untyped. Some repeat its nonce in the access token, which then has scopes.
  const hasIdClaims = stringsIn(claims, ['nonce', 'at_hash', 'c_hash']).length > 0;
  return hasIdClaims && (claims.scope ?? claims.scp) === undefined ? 'an ID token' : undefined;
}
