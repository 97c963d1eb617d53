import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import {
  hostHeaderValidationResponse,
  isLegacyRequest,
  localhostAllowedHostnames,
  originValidationResponse,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import { errorCode, UserError } from '../errors.ts';
import { eraOf } from '../extension.ts';
import { logFault } from '../log.ts';
import { isListenRequest } from '../resources/listen.ts';
import type { Service } from '../service.ts';
import { type Exchange, readBody, refusal } from './http-exchange.ts';
import { type SessionLimits, Sessions } from './http-sessions.ts';
import { Stateless } from './http-stateless.ts';
import type { Serving } from './json-rpc.ts';

export interface HttpSettings extends SessionLimits {
  host: string;
  port: number;
  /** Names accepted in the Host and Origin headers, beside those of loopback and `host`. */
  publicNames: string[];
}

/** Serves both eras at /mcp, and /healthz. */
export async function serveHttp<Dependencies>(
  service: Service<Dependencies>,
  settings: HttpSettings,
): Promise<Serving & { url: string }> {
  const { extension } = service;
  const host = isIPv6(settings.host) ? `[${settings.host}]` : settings.host;
  const allowedNames = [...localhostAllowedHostnames(), host, ...settings.publicNames];
  const sessions = new Sessions(service, settings);
  const stateless = new Stateless(service, settings.maxSessions);
  const openCalls = new Set<ServerResponse>();

  async function admit(request: Request, { incoming, outgoing }: HttpBindings): Promise<Response> {
    // A web page can reach loopback by rebinding its own name, but cannot hide that name.
    const foreign =
      hostHeaderValidationResponse(request, allowedNames) ?? originValidationResponse(request, allowedNames);
    if (foreign) return foreign;
    const exchange: Exchange = {
      request,
      path: incoming.url?.split('?', 1)[0] ?? '',
      outgoing,
      onEnd: (callback) => (outgoing.closed ? callback() : outgoing.once('close', callback)),
      ...(await readBody(incoming)),
    };
    if (request.method === 'POST' && !isListenRequest(exchange.body)) {
      openCalls.add(outgoing);
      exchange.onEnd(() => openCalls.delete(outgoing));
    }
    if (!extension.wrapHttp) return route(exchange);
    return (await extension.wrapHttp(exchange, route, service)) ?? RESPONSE_ALREADY_SENT;
  }

  async function route(exchange: Exchange): Promise<Response> {
    const { path, unusable } = exchange;
    if (path === '/healthz') return Response.json({ status: 'ok' });
    if (path !== '/mcp') return refusal(404, ProtocolErrorCode.InvalidRequest, 'The MCP endpoint is /mcp.');
    if (unusable) return unusable.refusal;
    const legacy = extension.revision ? eraOf(extension.revision) === 'legacy' : await isLegacy(exchange);
    return legacy ? sessions.handle(exchange) : stateless.handle(exchange);
  }

  const server = createServer(
    getRequestListener((request, bindings) =>
      admit(request, bindings as HttpBindings).catch((error) =>
        refusal(
          500,
          ProtocolErrorCode.InternalError,
          `Unexpected error, id ${logFault(service.log, error)}.`,
        ),
      ),
    ),
  );
  await once(server.listen(settings.port, settings.host), 'listening').catch((error) => {
    const reason = errorCode(error) === 'EADDRINUSE' ? 'the port is in use' : errorCode(error);
    throw new UserError(
      `Cannot listen on ${host}:${settings.port}: ${reason}. Choose another --port or --host.`,
    );
  });

  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}/mcp`,
    async close() {
      server.close();
      await Promise.all([...openCalls].map((response) => once(response, 'close')));
      await Promise.all([sessions.close(), stateless.close()]);
      // One turn for the streams that just ended to write their last event.
      await new Promise(setImmediate);
      server.closeAllConnections();
    },
  };
}

/** The headers settle nearly every request, which spares classifying its body twice. */
function isLegacy({ request, body }: Exchange): boolean | Promise<boolean> {
  if (eraOf(request.headers.get('mcp-protocol-version') ?? '') === 'modern') return false;
  return request.headers.has('mcp-session-id') || isLegacyRequest(request, body);
}
