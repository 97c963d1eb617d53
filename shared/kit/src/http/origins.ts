// https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#security--endpoint
import type { ServerResponse } from 'node:http';
import { hostHeaderValidationResponse, originValidationResponse } from '@modelcontextprotocol/server';

/**
 * A web page can reach loopback by rebinding its own name, but cannot hide that name.
 * Returns the answer, if the request is from such a page or is a browser's preflight.
 */
export function checkOrigin(request: Request, outgoing: ServerResponse, names: string[], cors: string[]) {
  const foreignHost = hostHeaderValidationResponse(request, names);
  const origin = request.headers.get('origin');
  if (foreignHost || origin === null) return foreignHost;
  return cors.includes(origin) ? allowCors(outgoing) : originValidationResponse(request, names);
}

/** Lets the page that sent the request read its response. Returns the answer to a preflight. */
export function allowCors(outgoing: ServerResponse): Response | undefined {
  const { method, headers } = outgoing.req;
  if (!headers.origin) return undefined;
  outgoing.setHeader('access-control-allow-origin', headers.origin);
  outgoing.setHeader('access-control-expose-headers', 'mcp-session-id, retry-after, www-authenticate');
  outgoing.setHeader('vary', 'origin');
  if (method !== 'OPTIONS') return undefined;
  outgoing.setHeader('access-control-allow-methods', 'GET, POST, DELETE');
  outgoing.setHeader('access-control-allow-headers', headers['access-control-request-headers'] ?? '');
  return new Response(null, { status: 204 });
}
