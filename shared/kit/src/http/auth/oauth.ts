// https://modelcontextprotocol.io/specification/2026-07-28/basic/authorization
import { getOAuthProtectedResourceMetadataUrl } from '@modelcontextprotocol/server';
import { errors, type JWTPayload, jwtVerify } from 'jose';
import { messageOf } from '../../common/errors.ts';
import type { Service } from '../../protocol/extension.ts';
import { tryLater } from '../exchange.ts';
import type { OAuthSettings } from '../settings.ts';
import { type Authenticator, challenge, type Identity } from './authenticator.ts';
import { issuerFinder } from './issuer.ts';

/** Public-key algorithms only: with a shared key, whoever can check a token can make one. */
const ALGORITHMS = ['RS', 'PS', 'ES'].flatMap((family) => [256, 384, 512].map((bits) => `${family}${bits}`));

/** An issuer whose clock runs ahead makes tokens that are "not yet valid" here. Expiry gets no such grace. */
const CLOCK_TOLERANCE_SECONDS = 30;

/** With these it is the issuer that failed, not the token. */
const ISSUER_FAULTS = new Set(['ERR_JOSE_GENERIC', 'ERR_JWKS_INVALID', 'ERR_JWKS_TIMEOUT']);

/** A client may write the scheme and host of a resource in capitals, and the issuer repeats what it wrote. */
const canonical = (audience: string): string =>
  audience.replace(/^https?:\/\/[^/?#]*/i, (origin) => origin.toLowerCase());

/** Verifies bearer JWTs for `resource`, the URL of /mcp. Handlers get the subject, never the token. */
export function oauthAuthenticator<Dependencies>(
  settings: OAuthSettings,
  resource: string,
  { log, toolbox }: Service<Dependencies>,
): Authenticator {
  const hasWritingTools = toolbox.offered.some(({ annotations }) => !annotations.readOnlyHint);
  const { issuer: issuerUrl, audience = resource, readScope, writeScope } = settings;
  const resource_metadata = getOAuthProtectedResourceMetadataUrl(new URL(resource));
  const metadataPaths = ['/.well-known/oauth-protected-resource', new URL(resource_metadata).pathname];
  // A client registers for what the first challenge names, and an issuer may never let it ask for more.
  const wantedScopes = hasWritingTools ? [readScope, writeScope] : [readScope];
  const findIssuer = issuerFinder(issuerUrl);

  const unavailable = (error: unknown): Identity => {
    log('warning', 'the issuer cannot be reached', { issuer: issuerUrl, reason: messageOf(error) });
    const message = 'Tokens cannot be checked just now, because the issuer does not answer. Try again.';
    return { refused: tryLater(503, message) };
  };
  const unauthorized = (message: string, error?: string): Identity => ({
    refused: challenge(401, message, { error, scope: wantedScopes.join(' '), resource_metadata }),
  });
  const invalid = (reason: string) =>
    unauthorized(`The access token ${reason}. Get a new one.`, 'invalid_token');
  const forbidden = { error: 'insufficient_scope', scope: '', resource_metadata };
  const needs = (scope: string) => challenge(403, `This needs the scope ${scope}.`, { ...forbidden, scope });

  function admit(claims: JWTPayload): Identity {
    const expiresAt = (claims.exp ?? 0) * 1000;
    const subject = claims.sub ?? claims.client_id;
    const audiences = [claims.aud].flat().filter((named) => typeof named === 'string');
    if (!audiences.map(canonical).includes(canonical(audience))) return invalid('has a wrong "aud" claim');
    if (expiresAt <= Date.now()) return invalid('has expired');
    if (typeof subject !== 'string' || subject === '') return invalid('names no subject');
    const scopes = [claims.scope ?? claims.scp].flat().flatMap((scope) => String(scope).split(' '));
    if (scopes.includes(writeScope)) return { subject, expiresAt };
    if (!scopes.includes(readScope)) return { refused: needs(readScope) };
    return { subject, expiresAt, refuseWriting: () => needs(writeScope) };
  }

  findIssuer().catch(unavailable);
  return {
    async authenticate(token) {
      if (token === undefined) return unauthorized('Send an access token as Authorization: Bearer TOKEN.');
      try {
        const { name, keys } = await findIssuer();
        const { payload } = await jwtVerify(token, keys, {
          issuer: name,
          algorithms: [...ALGORITHMS, 'EdDSA', 'Ed25519'],
          requiredClaims: ['exp'],
          clockTolerance: CLOCK_TOLERANCE_SECONDS,
        });
        return admit(payload);
      } catch (error) {
        if (!(error instanceof errors.JOSEError) || ISSUER_FAULTS.has(error.code)) return unavailable(error);
        if (error instanceof errors.JWTExpired) return invalid('has expired');
        const isClaim = error instanceof errors.JWTClaimValidationFailed;
        return invalid(isClaim ? `has a wrong "${error.claim}" claim` : 'is not a JWT signed by the issuer');
      }
    },

    publicDocument(path) {
      if (!metadataPaths.includes(path)) return undefined;
      // The SDK's builder throws for a plain http issuer on 127.0.0.2 or ::1, which --auth-issuer accepts.
      const metadata = { resource, authorization_servers: [issuerUrl], scopes_supported: wantedScopes };
      return Response.json({ ...metadata, bearer_methods_supported: ['header'] });
    },
  };
}
