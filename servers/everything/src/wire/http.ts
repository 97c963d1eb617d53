import { allowCors, type Exchange, eraOf, type HttpHandler, type Service } from '@plumbline-mcp/kit/extend';
import type { Dependencies } from '../dependencies.ts';
import { asRequest, hasEnvelope, type Request } from '../domain/messages.ts';
import { paramHeaderFault } from '../protocol/mirrored-headers.ts';
import { SseSessions } from './sse.ts';
import type { HttpCall, Wire } from './tap.ts';

const HEADER_MISMATCH = -32020;

/** What this server adds to the kit's HTTP: the HTTP+SSE transport, mirrored headers, and the taps. */
export function tapHttp(wire: Wire, maxSessions: number) {
  const sse = new SseSessions(wire, maxSessions);
  return async (exchange: Exchange, next: HttpHandler, service: Service<Dependencies>) => {
    const { path, outgoing } = exchange;
    // A client in a web page needs no flag here: the kit has already refused every foreign origin.
    const route = wire.taps.find(({ routes }) => routes?.[path])?.routes?.[path];
    const early = allowCors(outgoing) ?? route?.(exchange.request);
    if (early) return early;
    const hasSse = eraOf(service.extension.revision ?? '') === 'legacy';
    if (path !== '/mcp' && !(hasSse && (path === '/sse' || path === '/message'))) return next(exchange);

    const request = asRequest(exchange.body);
    const call: HttpCall = {
      exchange,
      request,
      endSession: async () => (path === '/message' ? sse.end(exchange) : endSession(exchange, next)),
    };
    const taps = wire.taps.flatMap((tap) => tap.onHttp?.(call) ?? []);
    const own = async () => {
      if (path !== '/mcp') return path === '/sse' ? sse.open(exchange, service) : sse.post(exchange);
      return refuseMismatch(request, exchange, service) ?? next(exchange);
    };
    const answer = await taps.reduce((inner, { answer }) => (answer ? () => answer(inner) : inner), own)();
    for (const tap of taps) tap.onAnswer?.(answer);
    return answer && taps.some((tap) => tap.send?.(answer)) ? undefined : answer;
  };
}

function refuseMismatch(
  request: Request | undefined,
  { outgoing }: Exchange,
  { toolbox }: Service<Dependencies>,
) {
  if (request?.method !== 'tools/call' || !hasEnvelope(request.params)) return undefined;
  const { name, arguments: args } = request.params;
  const mismatch =
    typeof name === 'string' && paramHeaderFault(toolbox.find(name), args, outgoing.req.headers);
  const error = mismatch && { code: HEADER_MISMATCH, message: `Header mismatch: ${mismatch}.` };
  return error ? Response.json({ jsonrpc: '2.0', id: request.id, error }, { status: 400 }) : undefined;
}

/** Really ends the request's session, as its client would, so that the request then meets a true 404. */
async function endSession(exchange: Exchange, next: HttpHandler): Promise<void> {
  const headers = { 'mcp-session-id': exchange.request.headers.get('mcp-session-id') ?? '' };
  await next({
    ...exchange,
    body: undefined,
    request: new Request(exchange.request.url, { method: 'DELETE', headers }),
  });
}
