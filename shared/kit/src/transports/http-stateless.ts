import {
  createMcpHandler,
  type JSONRPCRequest,
  type McpHttpHandler,
  type McpServerFactory,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import { Connection } from '../connection.ts';
import { logProtocolError } from '../log.ts';
import { admitListen, isListenRequest } from '../resources/listen.ts';
import type { Service } from '../service.ts';
import { type Exchange, refusal } from './http-exchange.ts';

/** 2026-era HTTP, where each request stands alone and any replica can answer it. */
export class Stateless<Dependencies> {
  readonly #service: Service<Dependencies>;
  readonly #maxListens: number;
  readonly #calls: McpHttpHandler;
  readonly #listens = new Set<McpHttpHandler>();

  constructor(service: Service<Dependencies>, maxListens: number) {
    this.#service = service;
    this.#maxListens = maxListens;
    this.#calls = this.#createHandler();
  }

  handle(exchange: Exchange): Promise<Response> {
    const { request, body, subject } = exchange;
    if (isListenRequest(body)) return this.#listen(exchange, body);
    // This is how the SDK carries a caller to the factory. The token itself stays behind.
    const authInfo = subject === undefined ? undefined : { token: '', clientId: subject, scopes: [] };
    return this.#calls.fetch(request, { parsedBody: body, authInfo });
  }

  async close(): Promise<void> {
    await Promise.all([this.#calls, ...this.#listens].map((handler) => handler.close()));
  }

  /** Each listen stream gets a handler of its own, so that it hears only what its own watches report. */
  async #listen({ request, subject, onEnd }: Exchange, listen: JSONRPCRequest): Promise<Response> {
    if (this.#listens.size >= this.#maxListens) {
      const message = `${this.#maxListens} listen streams are open. Close one, or raise --max-sessions.`;
      return refusal(503, ProtocolErrorCode.InternalError, message, { 'retry-after': '5' }, listen);
    }
    const handler = this.#createHandler();
    const connection = new Connection(this.#service, { subject, notifier: handler.notify });
    this.#listens.add(handler);
    const admitted = admitListen(connection, listen);
    onEnd(() => {
      this.#listens.delete(handler);
      void connection.close();
    });
    return handler.fetch(request, { parsedBody: await admitted });
  }

  #createHandler(): McpHttpHandler {
    const createServer: McpServerFactory = ({ era, authInfo }) =>
      new Connection(this.#service, { subject: authInfo?.clientId }).createServer(era);
    return createMcpHandler(createServer, {
      legacy: 'reject',
      onerror: (error) => logProtocolError(this.#service.log, error),
    });
  }
}
