import { prettyJson } from '@plumbline-mcp/kit';
import { allowCors, type Exchange, eraOf, type HttpHandler, type Service } from '@plumbline-mcp/kit/extend';
import type { Dependencies } from '../dependencies.ts';
import { asRequest, hasEnvelope, type Request, tryParse } from '../domain/messages.ts';
import { endSession, spoilResponse, statusResponse } from '../faults/http.ts';
import { paramHeaderFault } from '../protocol/mirrored-headers.ts';
import type { Conversation } from '../report/conversation.ts';
import { asksForTasks, listenOverHttp } from '../tasks/notifications.ts';
import { overhear } from './overhear.ts';
import { SseSessions, sseSessionIdOf } from './sse.ts';
import { drawFaults, safely, type Wire } from './wire.ts';

const HEADER_MISMATCH = -32020;

/** Everything that this server adds to the kit's HTTP: more routes, the report, the recording and faults. */
export class HttpTap {
  readonly #wire: Wire;
  readonly #sse: SseSessions;
  #exchanges = 0;

  constructor(wire: Wire, maxSessions: number) {
    this.#wire = wire;
    this.#sse = new SseSessions(wire, maxSessions);
  }

  async handle(
    exchange: Exchange,
    next: HttpHandler,
    service: Service<Dependencies>,
  ): Promise<Response | undefined> {
    const { conversations, recorder } = this.#wire;
    const { path, outgoing } = exchange;
    // A client in a web page needs no flag here: the kit has already refused every foreign origin.
    const preflight = allowCors(outgoing);
    if (preflight) return preflight;
    if (path === '/report') {
      return new Response(prettyJson(this.#wire.report()), {
        headers: { 'content-type': 'application/json' },
      });
    }
    const hasSse = eraOf(service.extension.revision ?? '') === 'legacy';
    if (path !== '/mcp' && !(hasSse && (path === '/sse' || path === '/message'))) return next(exchange);

    const number = ++this.#exchanges;
    const request = asRequest(exchange.body);
    const conversation =
      path === '/mcp'
        ? conversations.ofHttp(outgoing.req, request)
        : conversations.ofSession(sseSessionIdOf(exchange));
    safely(this.#wire, () => this.#watch(exchange, request, conversation, number));

    const answer = await this.#answer(exchange, request, conversation, next, service);
    safely(this.#wire, () => {
      const origin = { from: 'server', client: conversation?.number, exchange: number } as const;
      recorder?.http(origin, {
        status: answer?.status ?? 200,
        headers: Object.fromEntries(answer?.headers ?? []),
      });
      if (answer) conversations.answered(conversation, outgoing.req, request, answer);
    });
    const faults =
      path === '/mcp' && answer?.status === 200 ? drawFaults(this.#wire, conversation, request, 'reply') : [];
    if (!answer || faults.length === 0) return answer;
    spoilResponse(exchange, answer, faults, this.#wire.crash);
    return undefined;
  }

  #watch(
    exchange: Exchange,
    request: Request | undefined,
    conversation: Conversation | undefined,
    number: number,
  ): void {
    const { recorder } = this.#wire;
    const { path, body, unusable, outgoing } = exchange;
    const { method, url, headers } = outgoing.req;
    const origin = { from: 'client', client: conversation?.number, exchange: number } as const;
    recorder?.http(origin, { method, url, headers });
    if (unusable?.bytes) {
      conversation?.fromClient(undefined);
      recorder?.text(origin, unusable.bytes.toString());
    }
    conversation?.overHttp({ path, method, url, headers, request });
    // The messages of HTTP+SSE are heard on their stream.
    if (path !== '/mcp') return;
    if (body !== undefined) {
      conversation?.fromClient(body);
      recorder?.message(origin, body);
    }
    overhear(outgoing, (text) =>
      safely(this.#wire, () => {
        const message = tryParse(text);
        conversation?.fromServer(message, request);
        if (message === undefined) recorder?.text({ ...origin, from: 'server' }, text);
        else recorder?.message({ ...origin, from: 'server' }, message);
      }),
    );
  }

  async #answer(
    exchange: Exchange,
    request: Request | undefined,
    conversation: Conversation | undefined,
    next: HttpHandler,
    service: Service<Dependencies>,
  ): Promise<Response | undefined> {
    const { path, outgoing } = exchange;
    const { headers } = outgoing.req;
    if (path === '/sse') return this.#sse.open(exchange, service);

    const hasSession = path === '/message' || 'mcp-session-id' in headers;
    const [fault] = drawFaults(
      this.#wire,
      conversation,
      request,
      'http',
      ({ name }) => hasSession || name !== 'expired-session',
    );
    if (fault && fault.name !== 'expired-session') return statusResponse(fault, request?.id);
    if (path === '/message') {
      if (fault) this.#sse.end(exchange);
      return this.#sse.post(exchange);
    }
    if (fault) await endSession(exchange, next);

    if (request?.method === 'tools/call' && hasEnvelope(request.params)) {
      const { name, arguments: args } = request.params;
      const mismatch =
        typeof name === 'string' && paramHeaderFault(service.toolbox.find(name), args, headers);
      const error = mismatch && { code: HEADER_MISMATCH, message: `Header mismatch: ${mismatch}.` };
      if (error) return Response.json({ jsonrpc: '2.0', id: request.id, error }, { status: 400 });
    }
    if (!request || !asksForTasks(request)) return next(exchange);
    const { tasks } = this.#wire.peers.of({ id: undefined, subject: exchange.subject });
    return listenOverHttp(request, tasks, await next(exchange));
  }
}
