import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, connectInProcess } from '@plumbline-mcp/kit/testing';
import { onTestFinished } from 'vitest';
import { openDependencies } from '../src/dependencies.ts';
import { DEFAULT_LIMITS } from '../src/domain/limits.ts';
import { parseAllowedHost } from '../src/domain/network/allowed-hosts.ts';
import { readProxies } from '../src/domain/network/proxies.ts';
import { fetchServer } from '../src/server.ts';

export const BUNDLE = new URL('../dist/main.cjs', import.meta.url);

export const reply =
  (type, body, { status = 200, ...headers } = {}) =>
  (_request, response) =>
    response.writeHead(status, { ...(type && { 'content-type': type }), ...headers }).end(body);

export const html = (body, options) => reply('text/html', body, options);
export const text = (body, options) => reply('text/plain', body, options);
export const redirect = (location, status = 302) => reply('', '', { status, location });

/** Listens on loopback until the test ends, and gives the port. */
export async function listen(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** A web site on loopback. A path without a route is a 404, and `routes` may change while it runs. */
export async function serve(routes = {}, create = createServer) {
  const requests = [];
  const server = create((request, response) => {
    requests.push(request);
    (routes[request.url] ?? text('', { status: 404 }))(request, response);
  });
  const port = await listen(server);
  const origin = `${create === createServer ? 'http' : 'https'}://127.0.0.1:${port}`;
  const paths = () => requests.map(({ url }) => url);
  const hits = (path) => paths().filter((asked) => asked === path).length;
  return { server, routes, requests, port, origin, paths, hits };
}

/** A site, and the built server with leave to read it. */
export async function visit(routes, { args = [], ...options } = {}) {
  const site = await serve(routes);
  const session = await connect(BUNDLE, {
    ...options,
    args: ['--allow-host', `127.0.0.1:${site.port}`, ...args],
  });
  const fetch = async (path, more = {}) => {
    const result = await session.call('fetch', { url: site.origin + path, ...more });
    return {
      ...result,
      slice: sliceOf(result.text),
      next: nextOf(result.text),
      notes: result.content[1]?.text,
    };
  };
  const prompt = async (path, more = {}) => {
    const result = await session.client.getPrompt({
      name: 'fetch',
      arguments: { url: site.origin + path, ...more },
    });
    return result.messages[0].content;
  };
  return { site, session, fetch, prompt };
}

const sliceOf = (result) =>
  result.replace(/^(.*\n)??Contents of .*:\n/, '').replace(/\n\n<error>Content truncated.*$/, '');

export const nextOf = (result) => Number(/start_index(?: of |":)(\d+)/.exec(result)?.[1]) || undefined;

/** The server with `resolve` in place of DNS, for the tests that use names. */
export function withResolver(resolve, { allow = [], env = {} } = {}) {
  const settings = {
    policy: { allowPrivate: false, allowed: allow.map(parseAllowedHost) },
    proxies: readProxies(undefined, env),
    trust: { file: env.SSL_CERT_FILE },
    obeysRobots: true,
    limits: DEFAULT_LIMITS,
    workerScript: new URL('reading.worker.cjs', BUNDLE),
  };
  const dependencies = openDependencies(settings, resolve);
  return connectInProcess(fetchServer, () => dependencies);
}
