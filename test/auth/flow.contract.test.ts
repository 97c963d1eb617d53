import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { ServerProcess } from '@plumbline-mcp/kit/client';
import { bundleCommand, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { exportJWK } from 'jose';
import Provider from 'oidc-provider';
import { expect, onTestFinished, test } from 'vitest';
import { bundleOf, createKey, listenOnLoopback } from './issuer.ts';

/** Nothing listens here: the user's browser is played by `signIn`, which stops at this redirect. */
const CALLBACK = 'http://127.0.0.1/callback';

async function startAuthorizationServer() {
  const { server, url } = await listenOnLoopback();
  const scope = 'mcp:read mcp:write';
  const provider = new Provider(url, {
    jwks: { keys: [{ ...(await exportJWK((await createKey('key')).privateKey)), kid: 'key' }] },
    cookies: { keys: ['for the test'] },
    scopes: ['offline_access', ...scope.split(' ')],
    features: {
      registration: { enabled: true },
      resourceIndicators: {
        enabled: true,
        getResourceServerInfo: (_, audience) => ({ scope, audience, accessTokenFormat: 'jwt' }),
      },
    },
  });
  server.on('request', provider.callback());
  return url;
}

/** Goes through the provider's own login and consent pages, and returns the callback's parameters. */
async function signIn(authorizationUrl, login) {
  const cookies = new Map();
  let [url, body] = [authorizationUrl];
  while (!url.href.startsWith(CALLBACK)) {
    const headers = { cookie: [...cookies.values()].join('; ') };
    const response = await fetch(url, { method: body ? 'POST' : 'GET', headers, body, redirect: 'manual' });
    for (const cookie of response.headers.getSetCookie())
      cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    const location = response.headers.get('location');
    const prompt = location ? undefined : /name="prompt" value="(\w+)"/.exec(await response.text())[1];
    body = prompt && new URLSearchParams({ prompt, login, password: 'any' });
    if (location) url = new URL(location, url);
  }
  return url.searchParams;
}

function createAuthProvider() {
  const kept = {};
  const keeping = (name) => (value) => void Object.assign(kept, { [name]: value });
  return {
    kept,
    redirectUrl: CALLBACK,
    clientMetadata: {
      redirect_uris: [CALLBACK],
      token_endpoint_auth_method: 'none',
      application_type: 'native',
    },
    clientInformation: () => kept.client,
    saveClientInformation: keeping('client'),
    tokens: () => kept.tokens,
    saveTokens: keeping('tokens'),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keeping('verifier'),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keeping('discovery'),
    redirectToAuthorization: keeping('authorizationUrl'),
  };
}

test.each(['legacy', { pin: '2026-07-28' }])(
  'a client that knows only the URL discovers, registers, signs in, reads, and steps up to write (%j)',
  async (mode) => {
    const root = temporaryDirectory({ f: 'old' });
    const args = [root, '--http', '--port', '0', '--auth-issuer', await startAuthorizationServer()];
    const server = new ServerProcess(bundleCommand(bundleOf('filesystem'), { args }));
    onTestFinished(() => server.stop('SIGTERM'));
    const authProvider = createAuthProvider();
    const url = new URL(await server.url());
    const createTransport = () => new StreamableHTTPClientTransport(url, { authProvider });
    const createClient = () => new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });

    const first = createTransport();
    await expect(createClient().connect(first)).rejects.toThrow(UnauthorizedError);
    // The server asks for both scopes, and this user starts by granting only one.
    expect(authProvider.kept.authorizationUrl.searchParams.get('scope')).toContain('mcp:read mcp:write');
    authProvider.kept.authorizationUrl.searchParams.set('scope', 'mcp:read');
    await first.finishAuth(await signIn(authProvider.kept.authorizationUrl, 'ann'));

    const [client, transport] = [createClient(), createTransport()];
    await client.connect(transport);
    onTestFinished(() => client.close());
    expect(authProvider.kept.tokens.scope).toBe('mcp:read');
    expect(
      (await client.callTool({ name: 'read_text_file', arguments: { path: 'f' } })).content[0].text,
    ).toBe('old');

    const write = () => client.callTool({ name: 'write_file', arguments: { path: 'f', content: 'new' } });
    await expect(write()).rejects.toThrow(UnauthorizedError);
    expect(readFileSync(join(root, 'f'), 'utf8')).toBe('old');
    await transport.finishAuth(await signIn(authProvider.kept.authorizationUrl, 'ann'));
    await write();
    expect(readFileSync(join(root, 'f'), 'utf8')).toBe('new');

    const audited = () =>
      server.stderr
        .split('\n')
        .filter((line) => line.includes('"audit"'))
        .map((line) => JSON.parse(line));
    await expect.poll(audited).toMatchObject([
      { subject: 'ann', name: 'read_text_file', outcome: 'ok' },
      { subject: 'ann', name: 'write_file', outcome: 'forbidden' },
      { subject: 'ann', name: 'write_file', outcome: 'ok' },
    ]);
    expect(server.stderr).not.toContain(authProvider.kept.tokens.access_token);
  },
);
