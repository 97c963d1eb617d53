// https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#session-management
import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/server';
import {
  isInitializeRequest,
  ProtocolErrorCode,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { isRecord } from '../common/json.ts';
import { ClientConnection } from '../protocol/connection.ts';
import type { Exchange, Service } from '../protocol/extension.ts';
import { cancelledId, errorResponse } from '../protocol/json-rpc.ts';
import { withLegacyErrorCode } from '../protocol/sdk-workarounds.ts';
import { EventLog } from './event-log.ts';
import { badRequest, refusal, tryLater } from './exchange.ts';
import type { HttpSettings } from './settings.ts';

const REQUEST_CANCELLED = -32800;
const SESSION_NOT_FOUND = -32001;
/** How long a client should wait before it resumes a stream that broke. */
const RETRY_MS = 1000;

class SessionTransport extends WebStandardStreamableHTTPServerTransport {
  override send(message: JSONRPCMessage, options?: { relatedRequestId?: RequestId }): Promise<void> {
    return super.send(withLegacyErrorCode(message), options);
  }
}

interface Session {
  transport: SessionTransport;
  subject: string | undefined;
  /** A session with a request or a stream open is in use, however long that lasts. */
  openExchanges: number;
  expiry: NodeJS.Timeout;
}

/** Real sessions for 2025-era HTTP clients, without which they lose roots, sampling and subscriptions. */
export class Sessions<Dependencies> {
  /** Least recently used first. */
  readonly #sessions = new Map<string, Session>();
  readonly #events = new EventLog();
  readonly #service: Service<Dependencies>;
  readonly #limits: HttpSettings;

  constructor(service: Service<Dependencies>, limits: HttpSettings) {
    this.#service = service;
    this.#limits = limits;
  }

  get count(): number {
    return this.#sessions.size;
  }

  async handle(exchange: Exchange): Promise<Response> {
    const id = exchange.request.headers.get('mcp-session-id');
    if (id === null) return this.#open(exchange);
    const session = this.#sessions.get(id);
    // To anyone but the subject that opened it, a session does not exist.
    if (session && session.subject === exchange.subject) return this.#pass(id, session, exchange);
    return refusal(404, SESSION_NOT_FOUND, 'Session not found: it ended or expired. Send initialize again.');
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map(({ transport }) => transport.close()));
  }

  async #open(exchange: Exchange): Promise<Response> {
    const { request, body } = exchange;
    if (request.method !== 'POST') return badRequest(405, 'Without a session, use POST.', { allow: 'POST' });
    if (!isRecord(body) || body.method !== 'initialize') {
      return badRequest(400, 'Send initialize first, and then the Mcp-Session-Id header that it returns.');
    }
    if (!isInitializeRequest(body)) {
      const needs = 'protocolVersion, capabilities, and clientInfo with a name and a version';
      return refusal(400, ProtocolErrorCode.InvalidParams, `initialize needs ${needs}.`);
    }
    if (!this.#makeRoom()) {
      const advice = 'Try again later, or raise --max-sessions.';
      return tryLater(503, `All ${this.#limits.maxSessions} sessions are in use. ${advice}`);
    }
    const id = crypto.randomUUID();
    const session = await this.#create(id, exchange.subject);
    const response = await this.#pass(id, session, exchange);
    if (!response.ok) await session.transport.close();
    return response;
  }

  async #create(id: string, subject: string | undefined): Promise<Session> {
    const resumption = { eventStore: this.#events.storeFor(id), retryInterval: RETRY_MS };
    const transport = new SessionTransport({ sessionIdGenerator: () => id, ...resumption });
    const expire = (): void => {
      if (session.openExchanges === 0) void transport.close();
    };
    const expiry = setTimeout(expire, this.#limits.sessionIdleSeconds * 1000).unref();
    const session: Session = { transport, subject, openExchanges: 0, expiry };
    this.#sessions.set(id, session);

    const connection = new ClientConnection(this.#service, { id, subject });
    transport.onclose = () => {
      clearTimeout(expiry);
      this.#sessions.delete(id);
      this.#events.forget(id);
      void connection.close();
    };
    await connection.createServer('legacy').connect(transport);
    return session;
  }

  async #pass(id: string, session: Session, exchange: Exchange): Promise<Response> {
    const { request, body, outgoing, onEnd } = exchange;
    this.#sessions.delete(id);
    this.#sessions.set(id, session);
    session.openExchanges++;
    onEnd(() => {
      session.openExchanges--;
      session.expiry.refresh();
    });
    // A client's standing stream may have died unseen, so its newest one takes over.
    if (request.method === 'GET' && !request.headers.has('last-event-id'))
      session.transport.closeStandaloneSSEStream();
    const response = await session.transport.handleRequest(request, { parsedBody: body });
    const cancelled = response.ok ? cancelledId(body) : undefined;
    if (cancelled !== undefined) {
      // Only a response ends a request's stream; without one its socket would stay open for the whole session.
      const ending = errorResponse(cancelled, REQUEST_CANCELLED, 'Request cancelled');
      await session.transport.send(ending).catch(() => {});
    }
    // A quick call's head, events and end then leave in one write instead of several.
    // It must be the socket: on Node 24, a corked response that ends loses its chunks.
    const { socket } = outgoing;
    socket?.cork();
    setImmediate(() => socket?.uncork());
    return response;
  }

  /** At the cap, closes the session that has been idle longest. */
  #makeRoom(): boolean {
    for (const session of this.#sessions.values()) {
      if (this.#sessions.size < this.#limits.maxSessions) break;
      if (session.openExchanges === 0) void session.transport.close();
    }
    return this.#sessions.size < this.#limits.maxSessions;
  }
}
