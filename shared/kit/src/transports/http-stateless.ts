import {
  createMcpHandler,
  type JSONRPCRequest,
  type McpHttpHandler,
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
    const { request, body } = exchange;
    return isListenRequest(body)
      ? this.#listen(exchange, body)
      : this.#calls.fetch(request, { parsedBody: body });
  }

  async close(): Promise<void> {
    await Promise.all([this.#calls, ...this.#listens].map((handler) => handler.close()));
  }

  /** Each listen stream gets a handler of its own, so that it hears only what its own watches report. */
  async #listen({ request, onEnd }: Exchange, listen: JSONRPCRequest): Promise<Response> {
    if (this.#listens.size >= this.#maxListens) {
      const message = `${this.#maxListens} listen streams are open. Close one, or raise --max-sessions.`;
      return refusal(503, ProtocolErrorCode.InternalError, message, { 'retry-after': '5' });
    }
    const handler = this.#createHandler();
    const connection = new Connection(this.#service, { notifier: handler.notify });
    this.#listens.add(handler);
    const admitted = admitListen(connection, listen);
    onEnd(() => {
      this.#listens.delete(handler);
      void connection.close();
    });
    return handler.fetch(request, { parsedBody: await admitted });
  }

  #createHandler(): McpHttpHandler {
    return createMcpHandler(({ era }) => new Connection(this.#service).createServer(era), {
      legacy: 'reject',
      onerror: (error) => logProtocolError(this.#service.log, error),
    });
  }
}
