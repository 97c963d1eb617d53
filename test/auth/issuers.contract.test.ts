// Tokens of the shapes that four issuers document, against the flags that docs/deploying.md gives for each.
import { readFileSync } from 'node:fs';
import { ServerProcess } from '@plumbline-mcp/kit/client';
import { bundleCommand, connectToUrl, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, onTestFinished, test } from 'vitest';
import { bundleOf, startScriptedIssuer } from './issuer.ts';

const RESOURCE = 'https://mcp.example.com/mcp';
const MANUAL = readFileSync(new URL('../../docs/deploying.md', import.meta.url), 'utf8');

/** For each: how its name ends, a user's token with the given scopes, and tokens that must not get in. */
const ISSUERS = {
  Keycloak: {
    path: '/realms/REALM',
    scopes: ['mcp:read', 'mcp:write'],
    token: (scope) => ({
      typ: 'Bearer',
      aud: [RESOURCE, 'account'],
      azp: 'app',
      scope: `openid profile ${scope}`,
    }),
    refused: [
      [{ aud: 'account' }, `has the audience "account", not "${RESOURCE}"`],
      [{ typ: 'ID' }, 'of the type ID'],
      [{ typ: 'DPoP', cnf: { jkt: 'thumbprint' } }, '"cnf"'],
    ],
  },
  'Entra ID': {
    path: '/TENANT_ID/v2.0',
    scopes: ['mcp.read', 'mcp.write'],
    prefix: `${RESOURCE}/`,
    token: (scp) => ({ ver: '2.0', aud: 'CLIENT_ID', azp: 'app', tid: 'TENANT_ID', scope: undefined, scp }),
    application: { scp: undefined, roles: ['Mcp.Write.All'] },
    refused: [
      [
        { ver: '1.0', iss: 'https://sts.windows.net/TENANT_ID/' },
        'has the issuer "https://sts.windows.net/TENANT_ID/"',
      ],
      [{ scp: undefined, roles: ['Mcp.Write.All'], nonce: 'once' }, 'is an ID token'],
    ],
  },
  Auth0: {
    path: '/',
    scopes: ['mcp:read', 'mcp:write'],
    token: (scope) => ({
      aud: [RESOURCE, 'https://tenant.example/userinfo'],
      azp: 'app',
      scope: `openid ${scope}`,
    }),
    application: { sub: 'app@clients', aud: RESOURCE, gty: 'client-credentials' },
    refused: [[{ aud: 'app' }, 'has the audience "app"']],
  },
  Okta: {
    path: '/oauth2/SERVER_ID',
    scopes: ['mcp:read', 'mcp:write'],
    token: (scope) => ({
      ver: 1,
      aud: RESOURCE,
      cid: 'app',
      uid: 'ann',
      sub: 'ann@example.com',
      scope: undefined,
      scp: ['openid', scope],
    }),
    application: { uid: undefined, sub: 'app' },
    refused: [[{ aud: 'api://default' }, 'has the audience "api://default"']],
  },
};

async function startServer(...flags) {
  const args = [temporaryDirectory(), '--http', '--port', '0', '--public-url', RESOURCE, ...flags];
  const server = new ServerProcess(bundleCommand(bundleOf('filesystem'), { args }));
  onTestFinished(() => server.stop('SIGTERM'));
  const url = await server.url();
  const headersFor = (token) => ({ authorization: `Bearer ${token}`, 'content-type': 'application/json' });
  const params = { name: 'create_directory', arguments: { path: 'new' } };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
  return Object.assign(server, {
    metadata: async () => (await fetch(new URL('/.well-known/oauth-protected-resource', url))).json(),
    call: async (token, ...call) => (await connectToUrl(url, { era: 'modern', token })).call(...call),
    write: (token) => server.call(token, params.name, params.arguments),
    async refusal(token) {
      const response = await fetch(url, { method: 'POST', headers: headersFor(token), body });
      const { message } = (await response.json()).error;
      return `${response.status} ${response.headers.get('www-authenticate')} ${message}`;
    },
  });
}

test.each(Object.keys(ISSUERS))('%s', async (name) => {
  const { path, scopes, prefix = '', token, application = {}, refused } = ISSUERS[name];
  const issuer = await startScriptedIssuer(path);
  const documented = new RegExp(`#### ${name}\n[^]*?\`\`\`sh\n([^]*?)\n\`\`\``).exec(MANUAL)[1];
  const flags = documented.replace(/https:\/\/[^/\s]+/, new URL(issuer.url).origin).split(/[\s\\]+/);
  const server = await startServer(...flags);
  expect(await server.metadata()).toMatchObject({
    authorization_servers: [issuer.url],
    scopes_supported: scopes.map((scope) => prefix + scope),
  });

  const [reader, writer] = scopes.map(token);
  expect((await server.call(await issuer.sign(reader), 'list_allowed_directories')).isError).toBeFalsy();
  expect(await server.refusal(await issuer.sign(reader))).toMatch(
    new RegExp(`^403 .*scope="${prefix}${scopes[1]}"`),
  );
  for (const claims of [writer, { ...writer, ...application }]) {
    expect((await server.write(await issuer.sign(claims))).isError).toBeFalsy();
  }
  await expect.poll(() => server.stderr).toContain('"subject":"ann"');
  for (const [claims, reason] of refused) {
    const refusal = await server.refusal(await issuer.sign({ ...writer, ...claims }));
    expect([refusal.slice(0, 3), refusal]).toEqual(['401', expect.stringContaining(reason)]);
    expect(refusal).not.toContain('Get a new one');
  }
});

test('of all that an issuer signs, only a bearer access token gets in', async () => {
  const issuer = await startScriptedIssuer();
  const server = await startServer('--auth-issuer', issuer.url, '--auth-audience', 'api');
  const sign = ([claims, typ]) => issuer.sign(claims, { ...issuer.keys[0], typ });
  for (const kind of [
    ...['oauth-id-jag+jwt', 'id_token+jwt', 'logout+jwt', 'application/secevent+jwt'].map((typ) => [{}, typ]),
    ...['ID', 'Refresh', 'Logout'].map((typ) => [{ typ }]),
    [{ token_use: 'id' }],
    [{ scope: undefined, at_hash: 'hash' }],
    [{ cnf: { 'x5t#S256': 'thumbprint' } }, 'at+jwt'],
  ]) {
    expect(await server.refusal(await sign(kind))).toMatch(
      /^401 .*invalid_token.*Send a bearer access token/,
    );
  }
  for (const kind of [
    [{}, 'JWT'],
    [{}, 'application/AT+JWT'],
    [{ typ: 'Bearer', nonce: 'once' }],
    [{ token_use: 'access' }],
  ]) {
    expect((await server.write(await sign(kind))).isError).toBeFalsy();
  }
});

test('scopes are read from the named claims alone, nested or with dots in their names', async () => {
  const issuer = await startScriptedIssuer();
  const claims = ['realm_access.roles', 'https://example.com/roles'].flatMap((name) => [
    '--auth-scope-claim',
    name,
  ]);
  const server = await startServer('--auth-issuer', issuer.url, '--auth-audience', 'api', ...claims);
  const roles = ['mcp:write'];
  for (const granted of [{ realm_access: { roles } }, { 'https://example.com/roles': roles }]) {
    expect((await server.write(await issuer.sign(granted))).isError).toBeFalsy();
  }
  expect(await server.refusal(await issuer.sign({ roles, realm_access: 'mcp:write' }))).toMatch(/^403/);
});

test('an issuer is advertised as it names itself, and another name is reported', async () => {
  const issuer = await startScriptedIssuer('/');
  const typed = issuer.url.replace('http', 'HTTP').slice(0, -1);
  expect((await (await startServer('--auth-issuer', typed)).metadata()).authorization_servers).toEqual([
    issuer.url,
  ]);
  issuer.url += 'tenant';
  const server = await startServer('--auth-issuer', typed);
  await expect.poll(() => server.stderr).toContain(`it names itself ${issuer.url}`);
});
