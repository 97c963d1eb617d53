// 2026-era HTTP, where each request stands alone and any replica can answer it.
// https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http
import { createMcpHandler, type McpHttpHandler } from '@modelcontextprotocol/server';
import { logProtocolError } from '../common/log.ts';
import { ClientConnection } from '../protocol/connection.ts';
import type { Exchange, Service } from '../protocol/extension.ts';
import { isListenRequest, startListening } from '../protocol/sdk-workarounds.ts';
import { tryLater } from './exchange.ts';

export function serveStateless<Dependencies>(service: Service<Dependencies>, maxListens: number) {
  const createHandler = (): McpHttpHandler =>
    createMcpHandler(
      ({ era, authInfo }) => new ClientConnection(service, { subject: authInfo?.clientId }).createServer(era),
      { legacy: 'reject', onerror: (error) => logProtocolError(service.log, error) },
    );
  const calls = createHandler();
  const listens = new Set<McpHttpHandler>();

  return {
    async handle({ request, body, subject, onEnd }: Exchange): Promise<Response> {
      // `authInfo` is how the SDK carries a caller to the factory. The token itself is left out.
      const authInfo = subject === undefined ? undefined : { token: '', clientId: subject, scopes: [] };
      if (!isListenRequest(body)) return calls.fetch(request, { parsedBody: body, authInfo });

      if (listens.size >= maxListens)
        return tryLater(503, `${maxListens} listen streams are open. Close one, or raise --max-sessions.`);
      // Each listen stream gets a handler of its own, so that it hears only what its own watches report.
      const handler = createHandler();
      const connection = new ClientConnection(service, { subject, notifier: handler.notify });
      listens.add(handler);
      const accepted = startListening(connection.subscriptions, body);
      onEnd(() => {
        listens.delete(handler);
        void connection.close();
      });
      return handler.fetch(request, { parsedBody: await accepted });
    },
    close: () => Promise.all([calls, ...listens].map((handler) => handler.close())),
  };
}
