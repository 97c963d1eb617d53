import type { IncomingHttpHeaders } from 'node:http';
import { enveloped, hasEnvelope, type Request } from '../../domain/messages.ts';
import { mirrorFault, paramHeaderFault } from '../../protocol/mirrored-headers.ts';
import type { Check, HttpHead, Notes } from '../notes.ts';

const FIRST_WITH_VERSION_HEADER = '2025-06-18';
/** Requests that were already on their way when the session ended are not the client's fault. */
const RENEWAL_GRACE_MS = 1000;

/** The param that Mcp-Name repeats. */
const NAME_PARAMS = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
  ['tasks/get', 'taskId'],
  ['tasks/update', 'taskId'],
  ['tasks/cancel', 'taskId'],
]);

export function checkHeaders(notes: Notes): Check {
  let toldOfExpiryAt: number | undefined;

  return {
    http(head) {
      const { path, url, headers, request } = head;
      if (url && /[?&]access_token=/.test(url))
        notes.find('token-in-url', `${path} had access_token in its query.`);
      if (headers.authorization) notes.use('authorization');
      if (path !== '/mcp') return;
      if (headers['last-event-id']) notes.use('stream resumption');
      checkContent(notes, head);
      if (request && hasEnvelope(request.params)) checkMirrors(notes, request, headers);
      else if (!notes.isModern && request?.method !== 'initialize') checkSession(notes, head);
      if (request && toldOfExpiryAt !== undefined && performance.now() - toldOfExpiryAt > RENEWAL_GRACE_MS) {
        notes.find('session-not-renewed', `${request.method} was sent in a session that had got a 404.`);
      }
    },

    refused(_request, status) {
      if (status === 404 && !notes.isModern) toldOfExpiryAt ??= performance.now();
    },
  };
}

function checkContent(notes: Notes, { method, headers }: HttpHead): void {
  const wanted =
    { POST: ['application/json', 'text/event-stream'], GET: ['text/event-stream'] }[method ?? ''] ?? [];
  const missing = wanted.filter((type) => !headers.accept?.includes(type));
  if (missing.length > 0)
    notes.find('content-headers', `The Accept header of a ${method} lacked ${missing.join(' and ')}.`);
  if (method === 'POST' && !/^application\/json/i.test(headers['content-type'] ?? '')) {
    notes.find('content-headers', 'The Content-Type of a POST was not application/json.');
  }
}

function checkSession(notes: Notes, { method, headers, request }: HttpHead): void {
  const { revision } = notes;
  if (!revision) return;
  const what = request?.method ?? `A ${method}`;
  if (method === 'DELETE') notes.use('session termination');
  if (method === 'GET' && !headers['last-event-id']) notes.use('notification stream');
  if (!headers['mcp-session-id']) notes.find('session-header', `${what} had no Mcp-Session-Id.`);
  const named = headers['mcp-protocol-version'];
  if (revision >= FIRST_WITH_VERSION_HEADER && named !== revision) {
    notes.find(
      'protocol-version-header',
      `${what} named ${named ?? 'no revision'}, but ${revision} was agreed.`,
    );
  }
}

function checkMirrors(notes: Notes, { method, params }: Request, headers: IncomingHttpHeaders): void {
  const name = params[NAME_PARAMS.get(method) ?? ''];
  const faults = [
    [
      'protocol-version-header',
      mirrorFault(headers, 'MCP-Protocol-Version', enveloped(params, 'protocolVersion')),
    ],
    ['routing-headers', mirrorFault(headers, 'Mcp-Method', method)],
    ['routing-headers', typeof name === 'string' && mirrorFault(headers, 'Mcp-Name', name)],
    [
      'param-headers',
      method === 'tools/call' && paramHeaderFault(notes.toolNamed(name), params.arguments, headers),
    ],
  ] as const;
  for (const [rule, fault] of faults) if (fault) notes.find(rule, `In ${method}, ${fault}.`);
}
