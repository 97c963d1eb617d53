import type { IncomingHttpHeaders } from 'node:http';
import { enveloped, hasEnvelope, type Request } from '../../../domain/messages.ts';
import { mirroredArguments, mirrorFault, paramHeaderFault } from '../../../protocol/mirrored-headers.ts';
import type { Check, HttpHead, Notes } from '../notes.ts';
import type { RuleName } from '../rules.ts';

const FIRST_WITH_VERSION_HEADER = '2025-06-18';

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
  return {
    http(head) {
      const { path, url, headers, request } = head;
      if (url && /[?&]access_token=/.test(url))
        notes.judge('token-in-url', `${path} had access_token in its query.`);
      if (headers.authorization) {
        notes.use('authorization');
        notes.judge('token-in-url');
      }
      if (path !== '/mcp') return;
      if (headers['last-event-id']) notes.use('stream resumption');
      checkContent(notes, head);
      if (request && hasEnvelope(request.params)) checkMirrors(notes, request, headers);
      else if (!notes.isModern && request?.method !== 'initialize') checkSession(notes, head);
    },
  };
}

function checkContent(notes: Notes, { method, headers }: HttpHead): void {
  const wanted =
    { POST: ['application/json', 'text/event-stream'], GET: ['text/event-stream'] }[method ?? ''] ?? [];
  const missing = wanted.filter((type) => !headers.accept?.includes(type));
  notes.judge(
    'content-headers',
    missing.length > 0 && `The Accept header of a ${method} lacked ${missing.join(' and ')}.`,
  );
  if (method === 'POST' && !/^application\/json/i.test(headers['content-type'] ?? '')) {
    notes.judge('content-headers', 'The Content-Type of a POST was not application/json.');
  }
}

function checkSession(notes: Notes, { method, headers, request }: HttpHead): void {
  const { revision } = notes;
  if (!revision) return;
  const what = request?.method ?? `A ${method}`;
  if (method === 'DELETE') notes.use('session termination');
  if (method === 'GET' && !headers['last-event-id']) notes.use('notification stream');
  notes.judge('session-header', !headers['mcp-session-id'] && `${what} had no Mcp-Session-Id.`);
  const named = headers['mcp-protocol-version'];
  if (revision < FIRST_WITH_VERSION_HEADER) return;
  notes.judge(
    'protocol-version-header',
    named !== revision && `${what} named ${named ?? 'no revision'}, but ${revision} was agreed.`,
  );
}

function checkMirrors(notes: Notes, { method, params }: Request, headers: IncomingHttpHeaders): void {
  const name = params[NAME_PARAMS.get(method) ?? ''];
  const judge = (rule: RuleName, fault: string | undefined): void =>
    notes.judge(rule, fault && `In ${method}, ${fault}.`);
  judge(
    'protocol-version-header',
    mirrorFault(headers, 'MCP-Protocol-Version', enveloped(params, 'protocolVersion')),
  );
  judge('routing-headers', mirrorFault(headers, 'Mcp-Method', method));
  if (typeof name === 'string') judge('routing-headers', mirrorFault(headers, 'Mcp-Name', name));
  const tool = method === 'tools/call' ? notes.toolNamed(name) : undefined;
  if (tool?.listing && mirroredArguments(tool, params.arguments).length > 0)
    judge('param-headers', paramHeaderFault(tool, params.arguments, headers));
}
