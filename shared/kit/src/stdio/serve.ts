import type { Readable, Writable } from 'node:stream';
import type { JSONRPCMessage, JSONRPCRequest, RequestId, Server } from '@modelcontextprotocol/server';
import { serveStdio as serveWithSdk } from '@modelcontextprotocol/server/stdio';
import { logFault, logProtocolError } from '../common/log.ts';
import type { Era } from '../definitions/context.ts';
import { ClientConnection } from '../protocol/connection.ts';
import type { Connection, Service, Streams } from '../protocol/extension.ts';
import { cancelledId, eraOf, type Serving } from '../protocol/json-rpc.ts';
import {
  isListenRequest,
  refuseOtherRevision,
  startListening,
  withLegacyErrorCode,
} from '../protocol/sdk-workarounds.ts';
import { listenerOf } from '../protocol/subscriptions.ts';
import { StdioTransport } from './transport.ts';

export function serveStdio<Dependencies>(service: Service<Dependencies>, input: Readable, output: Writable) {
  const streams = { input, output };
  return serveStreams(service, service.extension.wrapStdio?.(streams) ?? streams, 'stdio');
}

/** Serves one client, a message to a line, in the era that it opens with. `finished` resolves when it has gone. */
export function serveStreams<Dependencies>(
  service: Service<Dependencies>,
  { input, output }: Streams,
  id: string,
  subject?: string,
): Serving & { finished: Promise<void> } {
  const connection = new ClientConnection(service, { id, subject });
  const transport = new ConnectionTransport(connection, input, output);
  const sdk = startSdk(connection, transport);
  return {
    finished: transport.finished,
    async close() {
      transport.endInput();
      await transport.finished;
      await connection.close();
      await sdk.close();
    },
  };
}

function startSdk<Dependencies>(connection: Connection<Dependencies>, transport: StdioTransport): Serving {
  const { dependenciesFor, extension, log } = connection.service;
  const createServer = ({ era }: { era: Era }): Server => {
    const server = connection.createServer(era);
    // Dependencies that need the client's roots ask for them now, so that the first call finds them there.
    server.oninitialized = async () => {
      await dependenciesFor(connection.callerOf());
    };
    return server;
  };
  const onerror = (error: Error): void => logProtocolError(log, error);
  const onlyEra = extension.revision && eraOf(extension.revision);
  if (onlyEra !== 'legacy') {
    return serveWithSdk(createServer, { transport, onerror, legacy: onlyEra ? 'reject' : 'serve' });
  }
  const server = createServer({ era: 'legacy' });
  server.connect(transport).catch(onerror);
  return server;
}

/** Applies ../protocol/sdk-workarounds.ts to the messages of one connection. */
class ConnectionTransport<Dependencies> extends StdioTransport {
  readonly #connection: Connection<Dependencies>;
  readonly #listens = new Set<RequestId>();

  constructor(connection: Connection<Dependencies>, input: Readable, output: Writable) {
    super(input, output);
    this.#connection = connection;
  }

  override send(message: JSONRPCMessage): Promise<void> {
    if (!('method' in message)) this.#endListen(message.id);
    return super.send(this.#connection.era === 'legacy' ? withLegacyErrorCode(message) : message);
  }

  protected override deliver(message: JSONRPCMessage): void {
    const refusal = this.#connection.era === 'modern' ? refuseOtherRevision(message) : undefined;
    if (refusal) {
      void this.send(refusal);
    } else if (isListenRequest(message)) {
      this.#startListen(message).catch((error) => logFault(this.#connection.service.log, error));
    } else {
      this.#endListen(cancelledId(message));
      super.deliver(message);
    }
  }

  async #startListen(request: JSONRPCRequest): Promise<void> {
    this.#listens.add(request.id);
    const accepted = await startListening(this.#connection.subscriptions, request);
    if (this.#listens.has(request.id)) super.deliver(accepted);
  }

  #endListen(id: RequestId | undefined): void {
    if (id !== undefined && this.#listens.delete(id))
      void this.#connection.subscriptions.remove(listenerOf(id));
  }
}
