import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from '@plumbline-mcp/kit/testing';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { onTestFinished } from 'vitest';

export const bundleOf = (name) => new URL(`../../servers/${name}/dist/main.cjs`, import.meta.url);

export async function listenOnLoopback(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

export async function createKey(kid) {
  const { privateKey, publicKey } = await generateKeyPair('RS256', { extractable: true });
  return { kid, privateKey, publicJwk: { ...(await exportJWK(publicKey)), kid } };
}

/** An issuer that signs whatever a test asks for, including what a real one never would. Its name ends in `path`. */
export async function startScriptedIssuer(path = '/realm') {
  const issuer = { keys: [await createKey('first')], isDown: false };
  const { url } = await listenOnLoopback((request, response) => {
    const documents = {
      [`${path.replace(/\/$/, '')}/.well-known/openid-configuration`]: {
        issuer: issuer.url,
        jwks_uri: `${url}/keys`,
      },
      '/keys': { keys: issuer.keys.map(({ publicJwk }) => publicJwk) },
    };
    const document = issuer.isDown ? undefined : documents[request.url];
    response.writeHead(document ? 200 : 404).end(JSON.stringify(document));
  });
  issuer.url = url + path;
  issuer.sign = (claims, { kid, privateKey, typ } = issuer.keys[0]) => {
    const exp = Math.floor(Date.now() / 1000) + 600;
    return new SignJWT({ iss: issuer.url, aud: 'api', sub: 'ann', scope: 'mcp:write', exp, ...claims })
      .setProtectedHeader({ alg: 'RS256', kid, typ })
      .sign(privateKey);
  };
  /** Starts a built server that trusts this issuer, with Ann connected. */
  issuer.guard = async (name, { args = [], audience = 'api', ...options } = {}) =>
    connect(bundleOf(name), {
      transport: 'http',
      token: await issuer.sign({ aud: audience }),
      args: [...args, '--auth-issuer', issuer.url, '--auth-audience', audience],
      ...options,
    });
  return issuer;
}
