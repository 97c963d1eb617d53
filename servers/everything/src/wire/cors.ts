import type { Exchange } from '@plumbline-mcp/kit/extend';

/** Lets a client in a web page in. The kit has already refused every origin but loopback and `--public-name`. */
export function allowOrigin({ outgoing }: Exchange): Response | undefined {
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
