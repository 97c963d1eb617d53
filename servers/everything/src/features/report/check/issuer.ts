// An OAuth issuer for one check. It approves every request at once, and its tokens open nothing but the check's steps.
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fieldsOf, tryParse } from '../../../domain/messages.ts';
import { METADATA_PATH } from './metadata-path.ts';

export const READ_SCOPE = 'check:read';
export const WRITE_SCOPE = 'check:write';
const MAX_BODY_CHARS = 65_536;
const MAX_REQUESTS = 1000;

type Act = 'discovered' | 'registered' | 'authorized' | 'exchanged' | 'refreshed';
type Params = Record<string, string | undefined>;
type Reply = [status: number, body: object, headers?: Record<string, string>];

interface Grant {
  scope: string;
}

class Refusal extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

function demand(isMet: unknown, code: string, problem: string): asserts isMet {
  if (!isMet) throw new Refusal(code, problem);
}

export class Issuer {
  /** What the client has done since `forget`, and why the issuer refused it. */
  readonly acts = new Set<Act>();
  readonly problems: string[] = [];
  #url = '';
  #resource = '';
  #requests = 0;
  #listening: Promise<void> | undefined;
  readonly #server = createServer(async (request, response) => {
    const [status, body, headers] = await this.#answer(request).catch((error) => this.#refuse(error));
    const cors = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*' };
    response
      .writeHead(status, {
        'content-type': 'application/json',
        'cache-control': 'no-store',
        ...cors,
        ...headers,
      })
      .end(JSON.stringify(body));
  });
  readonly #redirects = new Map<unknown, unknown[]>();
  readonly #codes = new Map<unknown, Grant & { asked: Params }>();
  readonly #accessTokens = new Map<unknown, Grant>();
  readonly #refreshTokens = new Map<unknown, Grant>();

  /** Returns the challenge for a request to `resource`, unless its token has `scopes`. */
  async challenge(resource: string, authorization: string | undefined, scopes: string[]) {
    this.#resource = resource;
    this.#listening ??= this.#listen();
    await this.#listening;
    const granted = this.#accessTokens
      .get(/^Bearer +(.+)$/i.exec(authorization ?? '')?.[1])
      ?.scope.split(' ');
    if (scopes.every((scope) => granted?.includes(scope))) return undefined;
    const error = granted ? 'insufficient_scope' : authorization && 'invalid_token';
    const metadata = `${new URL(METADATA_PATH, resource)}?issuer=${new URL(this.#url).port}`;
    const header = `Bearer ${error ? `error="${error}", ` : ''}scope="${scopes.join(' ')}", resource_metadata="${metadata}"`;
    return { status: granted ? 403 : 401, header };
  }

  /** The protected resource's metadata, unless `port` names the issuer of another check. */
  resourceMetadata(port: string | null): object | undefined {
    if (!this.#url || (port && port !== new URL(this.#url).port)) return undefined;
    this.acts.add('discovered');
    return { resource: this.#resource, authorization_servers: [this.#url], scopes_supported: [READ_SCOPE] };
  }

  forget(): void {
    this.acts.clear();
    this.problems.length = 0;
  }

  expireAccessTokens(): void {
    this.#accessTokens.clear();
  }

  close(): void {
    this.#server.close();
  }

  async #listen(): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1').unref(), 'listening');
    this.#url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  async #answer(request: IncomingMessage): Promise<Reply> {
    if (++this.#requests > MAX_REQUESTS) return [429, { error: 'temporarily_unavailable' }];
    if (request.method === 'OPTIONS') return [200, {}];
    const { pathname, searchParams } = new URL(request.url ?? '', this.#url);
    let body = '';
    for await (const piece of request.setEncoding('utf8').iterator({ destroyOnReturn: false })) {
      body += piece;
      demand(
        body.length <= MAX_BODY_CHARS,
        'invalid_request',
        `A request was over ${MAX_BODY_CHARS} characters.`,
      );
    }
    if (pathname === '/.well-known/oauth-authorization-server') return [200, this.#metadata()];
    if (pathname === '/register') return this.#register(body);
    if (pathname === '/authorize') return this.#authorize(Object.fromEntries(searchParams));
    if (pathname === '/token') return this.#token(Object.fromEntries(new URLSearchParams(body)));
    return [404, { error: 'not_found' }];
  }

  #refuse(error: Error): Reply {
    this.problems.push(error.message);
    const code = error instanceof Refusal ? error.code : 'invalid_request';
    return [400, { error: code, error_description: error.message }];
  }

  #metadata(): object {
    return {
      issuer: this.#url,
      authorization_endpoint: `${this.#url}/authorize`,
      token_endpoint: `${this.#url}/token`,
      registration_endpoint: `${this.#url}/register`,
      scopes_supported: [READ_SCOPE, WRITE_SCOPE],
      response_types_supported: ['code'],
      grant_types_supported: ['authorization_code', 'refresh_token'],
      token_endpoint_auth_methods_supported: ['none'],
      code_challenge_methods_supported: ['S256'],
      authorization_response_iss_parameter_supported: true,
    };
  }

  #register(body: string): Reply {
    const metadata = fieldsOf(tryParse(body));
    const uris = metadata.redirect_uris;
    demand(
      Array.isArray(uris) && uris.length > 0,
      'invalid_redirect_uri',
      'The registration had no redirect_uris.',
    );
    const id = randomUUID();
    this.#redirects.set(id, uris);
    this.acts.add('registered');
    return [201, { ...metadata, client_id: id, token_endpoint_auth_method: 'none' }];
  }

  #authorize(asked: Params): Reply {
    const { client_id: clientId, redirect_uri: redirect = '', state, scope = READ_SCOPE } = asked;
    const isRegistered = this.#redirects.get(clientId)?.includes(redirect) && URL.canParse(redirect);
    demand(isRegistered, 'invalid_request', 'The client_id and redirect_uri were not registered together.');
    demand(asked.response_type === 'code', 'unsupported_response_type', 'The response_type was not "code".');
    const hasPkce = asked.code_challenge && asked.code_challenge_method === 'S256';
    demand(hasPkce, 'invalid_request', 'The authorization request had no PKCE challenge with S256.');
    this.#demandResource(asked, 'authorization');
    const code = randomUUID();
    this.#codes.set(code, { scope, asked });
    this.acts.add('authorized');
    const location = new URL(redirect);
    for (const [name, value] of Object.entries({ code, state, iss: this.#url }))
      if (value !== undefined) location.searchParams.set(name, value);
    return [302, {}, { location: location.href }];
  }

  #token(params: Params): Reply {
    const isRefresh = params.grant_type === 'refresh_token';
    const { scope } = isRefresh ? this.#redeemRefreshToken(params) : this.#redeemCode(params);
    this.acts.add(isRefresh ? 'refreshed' : 'exchanged');
    const [access_token, refresh_token] = [randomUUID(), randomUUID()];
    this.#accessTokens.set(access_token, { scope });
    this.#refreshTokens.set(refresh_token, { scope });
    return [200, { access_token, refresh_token, scope, token_type: 'Bearer', expires_in: 3600 }];
  }

  #redeemCode(params: Params): Grant {
    demand(
      params.grant_type === 'authorization_code',
      'unsupported_grant_type',
      'The grant_type is not offered.',
    );
    const grant = this.#codes.get(params.code);
    demand(
      this.#codes.delete(params.code) && grant,
      'invalid_grant',
      'The code was unknown, or used before.',
    );
    const proof = createHash('sha256')
      .update(params.code_verifier ?? '')
      .digest('base64url');
    demand(
      proof === grant.asked.code_challenge,
      'invalid_grant',
      'The code_verifier did not fit the challenge.',
    );
    this.#demandResource(params, 'token');
    return grant;
  }

  /** A public client's refresh token is good for one use. */
  #redeemRefreshToken({ refresh_token: token }: Params): Grant {
    const grant = this.#refreshTokens.get(token);
    demand(
      this.#refreshTokens.delete(token) && grant,
      'invalid_grant',
      'The refresh token was unknown, or used before.',
    );
    return grant;
  }

  #demandResource({ resource }: Params, request: string): void {
    demand(
      resource === this.#resource,
      'invalid_target',
      `The ${request} request did not name ${this.#resource} as its resource.`,
    );
  }
}
