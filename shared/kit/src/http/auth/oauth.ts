// https://modelcontextprotocol.io/specification/2026-07-28/basic/authorization
import { getOAuthProtectedResourceMetadataUrl } from '@modelcontextprotocol/server';
import { errors, type JWTVerifyResult, jwtVerify } from 'jose';
import { messageOf } from '../../common/errors.ts';
import { excerpt } from '../../common/wording.ts';
import type { Service } from '../../protocol/extension.ts';
import { tryLater } from '../exchange.ts';
import type { OAuthSettings } from '../settings.ts';
import { type Authenticator, challenge, type Identity } from './authenticator.ts';
import { isForAudience, stringsIn, unusableKind } from './claims.ts';
import { issuerFinder } from './issuer.ts';

/** Public-key algorithms only: with a shared key, whoever can check a token can make one. */
const ALGORITHMS = ['RS', 'PS', 'ES'].flatMap((family) => [256, 384, 512].map((bits) => `${family}${bits}`));

/** An issuer whose clock runs ahead makes tokens that are "not yet valid" here. Expiry gets no such grace. */
const CLOCK_TOLERANCE_SECONDS = 30;

/** With these it is the issuer that failed, not the token. */
const ISSUER_FAULTS = new Set(['ERR_JOSE_GENERIC', 'ERR_JWKS_INVALID', 'ERR_JWKS_TIMEOUT']);

const quoted = (claim: unknown): string => excerpt(JSON.stringify(claim ?? []));

/** Verifies bearer JWTs for `resource`, the URL of /mcp. Handlers get the subject, never the token. */
export function oauthAuthenticator<Dependencies>(
  settings: OAuthSettings,
  resource: string,
  { log, toolbox }: Service<Dependencies>,
): Authenticator {
  const hasWritingTools = toolbox.offered.some(({ annotations }) => !annotations.readOnlyHint);
  const { issuer: issuerUrl, readScopes, writeScopes, scopePrefix, scopeClaims, subjectClaims } = settings;
  const audiences = settings.audiences.length > 0 ? settings.audiences : [resource];
  // Clients are told of the first of each. The others are also accepted, such as a role with the same meaning.
  const [readScope, writeScope] = [scopePrefix + readScopes[0], scopePrefix + writeScopes[0]];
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
  const invalid = (reason: string, advice = 'Get a new one.') =>
    unauthorized(`The access token ${reason}. ${advice}`, 'invalid_token');
  /** A new token would be the same, and few clients show the response, so the operator is told too. */
  const misconfigured = (reason: string, advice: string): Identity => {
    log('warning', `a token was refused: it ${reason}`, { advice });
    return invalid(reason, advice);
  };
  const forbidden = { error: 'insufficient_scope', scope: '', resource_metadata };
  const needs = (scope: string) => challenge(403, `This needs the scope ${scope}.`, { ...forbidden, scope });

  function admit({ payload: claims, protectedHeader }: JWTVerifyResult): Identity {
    const kind = unusableKind(protectedHeader, claims);
    if (kind) return invalid(`is ${kind}`, 'Send a bearer access token.');
    if (!isForAudience(claims, audiences)) {
      return misconfigured(
        `has the audience ${quoted(claims.aud)}, not ${audiences.map(quoted).join(' or ')}`,
        'Have the issuer put that in "aud", or start the server with --auth-audience.',
      );
    }
    const expiresAt = (claims.exp ?? 0) * 1000;
    if (expiresAt <= Date.now()) return invalid('has expired');
    const [subject] = stringsIn(claims, subjectClaims);
    if (!subject) {
      const advice = 'Have the issuer add it, or start the server with --auth-subject-claim.';
      return misconfigured(`names no subject in ${subjectClaims.map(quoted).join(' or ')}`, advice);
    }
    const granted = stringsIn(claims, scopeClaims).flatMap((scopes) => scopes.split(' '));
    const isGranted = (scope: string) => granted.includes(scope) || granted.includes(scopePrefix + scope);
    if (writeScopes.some(isGranted)) return { subject, expiresAt };
    if (!readScopes.some(isGranted)) return { refused: needs(readScope) };
    return { subject, expiresAt, refuseWriting: () => needs(writeScope) };
  }

  function refuse(error: unknown): Identity {
    if (!(error instanceof errors.JOSEError) || ISSUER_FAULTS.has(error.code)) return unavailable(error);
    if (error instanceof errors.JWTExpired) return invalid('has expired');
    if (!(error instanceof errors.JWTClaimValidationFailed))
      return invalid('is not a JWT signed by the issuer');
    if (error.claim !== 'iss') return invalid(`has a wrong "${error.claim}" claim`);
    const reason = `has the issuer ${quoted(error.payload.iss)}, not ${quoted(issuerUrl)}`;
    return misconfigured(reason, 'Get it from that issuer, or correct --auth-issuer.');
  }

  async function metadata(): Promise<Response> {
    // A client stops if the issuer's own metadata spells its name in any other way.
    const { name } = await findIssuer().catch(() => ({ name: issuerUrl }));
    // The SDK's builder throws for a plain http issuer on 127.0.0.2 or ::1, which --auth-issuer accepts.
    const document = { resource, authorization_servers: [name], scopes_supported: wantedScopes };
    return Response.json({ ...document, bearer_methods_supported: ['header'] });
  }

  findIssuer().catch(unavailable);
  return {
    async authenticate(token) {
      if (token === undefined) return unauthorized('Send an access token as Authorization: Bearer TOKEN.');
      try {
        const { name, keys } = await findIssuer();
        const verified = await jwtVerify(token, keys, {
          issuer: name,
          algorithms: [...ALGORITHMS, 'EdDSA', 'Ed25519'],
          requiredClaims: ['exp'],
          clockTolerance: CLOCK_TOLERANCE_SECONDS,
        });
        return admit(verified);
      } catch (error) {
        return refuse(error);
      }
    },
    publicDocument: (path) => (metadataPaths.includes(path) ? metadata() : undefined),
  };
}
