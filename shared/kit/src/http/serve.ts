// https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http
import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { isLegacyRequest, localhostAllowedHostnames, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { errorCode, UserError } from '../common/errors.ts';
import { logFault } from '../common/log.ts';
import type { Exchange, HttpHandler, Service } from '../protocol/extension.ts';
import { eraOf, type Serving } from '../protocol/json-rpc.ts';
import { isListenRequest } from '../protocol/sdk-workarounds.ts';
import { dropWhenStalled } from './backlog.ts';
import { withRequestId } from './body.ts';
import { badRequest, pathOf, refusal } from './exchange.ts';
import { createGate } from './gate.ts';
import { auditTo } from './operations/audit.ts';
import { createMetrics } from './operations/metrics.ts';
import { answerProbe, type IsReady, isProbe } from './operations/probes.ts';
import { checkOrigin } from './origins.ts';
import { Sessions } from './sessions.ts';
import type { HttpSettings } from './settings.ts';
import { serveStateless } from './stateless.ts';

/** Longer than a proxy keeps an idle connection, so that it never sends a request on one that we are closing. */
const KEEP_ALIVE_MS = 65_000;

/** Serves both eras at /mcp, with /healthz, /readyz and /metrics. */
export async function serveHttp<Dependencies>(
  service: Service<Dependencies>,
  settings: HttpSettings,
  isReady: IsReady = () => true,
): Promise<Serving & { url: string }> {
  const { extension, log } = service;
  const sessions = new Sessions(service, settings);
  const stateless = serveStateless(service, settings.maxSessions);
  const openCalls = new Set<ServerResponse>();
  const metrics = await createMetrics(() => sessions.count);
  service.calls.observers.add(metrics.observe);
  if (settings.audit) service.calls.observers.add(auditTo(log));

  async function admit(request: Request, bindings: HttpBindings): Promise<Response> {
    const { incoming, outgoing } = bindings;
    const path = pathOf(incoming);
    dropWhenStalled(outgoing, settings.stallSeconds);
    if (!server.listening) outgoing.setHeader('connection', 'close');
    // Beyond loopback, a load balancer probes by whatever address the machine has.
    const isExempt = isProbe(path) && !settings.isLoopback;
    const foreign = isExempt ? undefined : checkOrigin(request, outgoing, hostnames, settings.corsOrigins);
    if (!foreign && isProbe(path)) return answerProbe(path, () => server.listening && isReady());
    const { exchange, answer } = foreign ? { answer: foreign } : await (await gate)(request, bindings);
    if (answer) {
      if (answer.status >= 400) metrics.countRefusal(answer.status);
      return withRequestId(answer, incoming, exchange);
    }
    if (request.method === 'POST' && !isListenRequest(exchange.body)) {
      openCalls.add(outgoing);
      exchange.onEnd(() => openCalls.delete(outgoing));
    }
    const next: HttpHandler = async (routed) =>
      withRequestId(await route(routed).catch(fault), incoming, routed);
    if (!extension.wrapHttp) return next(exchange);
    return (await extension.wrapHttp(exchange, next, service)) ?? RESPONSE_ALREADY_SENT;
  }

  async function route(exchange: Exchange): Promise<Response> {
    const { path, unusable } = exchange;
    if (path === '/metrics') return metrics.respond();
    if (path !== '/mcp') return badRequest(404, 'The MCP endpoint is /mcp.');
    if (unusable) {
      metrics.countRefusal(unusable.refusal.status);
      return unusable.refusal;
    }
    const legacy = extension.revision ? eraOf(extension.revision) === 'legacy' : await isLegacy(exchange);
    return legacy ? sessions.handle(exchange) : stateless.handle(exchange);
  }

  const fault = (error: unknown): Response =>
    refusal(500, ProtocolErrorCode.InternalError, `Unexpected error, id ${logFault(log, error)}.`);
  const listener = getRequestListener((request, bindings) =>
    admit(request, bindings as HttpBindings).catch(fault),
  );
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  const url = await listen(server, settings);
  const hostnames = [...localhostAllowedHostnames(), new URL(url).hostname, ...settings.publicNames];
  const gate = createGate(service, settings, url);
  await gate;

  return {
    url,
    async close() {
      server.close();
      // A connection that was busy may still bring one more call, which joins the set.
      for (const response of openCalls) await once(response, 'close');
      await Promise.all([sessions.close(), stateless.close()]);
      // One turn for the streams that just ended to write their last event.
      await new Promise(setImmediate);
      server.closeAllConnections();
    },
  };
}

async function listen(server: Server, { host, port }: HttpSettings): Promise<string> {
  const name = isIPv6(host) ? `[${host}]` : host;
  await once(server.listen(port, host), 'listening').catch((error) => {
    const reason = errorCode(error) === 'EADDRINUSE' ? 'the port is in use' : errorCode(error);
    throw new UserError(`Cannot listen on ${name}:${port}: ${reason}. Choose another --port or --host.`);
  });
  return `http://${name}:${(server.address() as AddressInfo).port}/mcp`;
}

/** The headers settle nearly every request, which spares classifying its body twice. */
function isLegacy({ request, body }: Exchange): boolean | Promise<boolean> {
  if (eraOf(request.headers.get('mcp-protocol-version') ?? '') === 'modern') return false;
  return request.headers.has('mcp-session-id') || isLegacyRequest(request, body);
}
