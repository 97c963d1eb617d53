import type { Readable, Writable } from 'node:stream';
import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  type RequestId,
  type Server,
  UnsupportedProtocolVersionError,
} from '@modelcontextprotocol/server';
import { serveStdio as serveWithSdk } from '@modelcontextprotocol/server/stdio';
import { Connection, type Era } from '../connection.ts';
import { excerpt } from '../errors.ts';
import { eraOf, MODERN_REVISION, type Streams } from '../extension.ts';
import { logFault, logProtocolError } from '../log.ts';
import { admitListen, isListenRequest, listenerOf } from '../resources/listen.ts';
import type { Service } from '../service.ts';
import { cancelledId, type Serving, withLegacyErrorCode } from './json-rpc.ts';
import { StdioWire } from './stdio-wire.ts';

/** `finished` resolves when the client has gone and has been answered. */
type ServingOne = Serving & { finished: Promise<void> };

export function serveStdio<Dependencies>(
  service: Service<Dependencies>,
  input: Readable,
  output: Writable,
): ServingOne {
  const streams = { input, output };
  return serveStreams(service, service.extension.wrapStdio?.(streams) ?? streams, 'stdio');
}

/** Serves one client, a message to a line, in the era that it opens with. */
export function serveStreams<Dependencies>(
  service: Service<Dependencies>,
  { input, output }: Streams,
  id: string,
  subject?: string,
): ServingOne {
  const connection = new Connection(service, { id, subject });
  const wire = new ConnectionWire(connection, input, output);
  const sdk = startSdk(connection, wire);
  return {
    finished: wire.finished,
    async close() {
      wire.endInput();
      await wire.finished;
      await connection.close();
      await sdk.close();
    },
  };
}

function startSdk<Dependencies>(connection: Connection<Dependencies>, wire: StdioWire): Serving {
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
    return serveWithSdk(createServer, { transport: wire, onerror, legacy: onlyEra ? 'reject' : 'serve' });
  }
  const server = createServer({ era: 'legacy' });
  server.connect(wire).catch(onerror);
  return server;
}

/** Adds what the SDK leaves out: which URIs a 2026 client listens to, each request's revision, and each era's error codes. */
class ConnectionWire<Dependencies> extends StdioWire {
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
    const admitted = await admitListen(this.#connection, request);
    if (this.#listens.has(request.id)) super.deliver(admitted);
  }

  #endListen(id: RequestId | undefined): void {
    if (id !== undefined && this.#listens.delete(id))
      void this.#connection.subscriptions.remove(listenerOf(id));
  }
}

/** Each 2026 request names its revision, but on stdio the SDK checks only the first. */
function refuseOtherRevision(message: JSONRPCMessage): JSONRPCMessage | undefined {
  if (!('method' in message && 'id' in message) || message.method === 'initialize') return undefined;
  const requested = message.params?._meta?.[PROTOCOL_VERSION_META_KEY];
  if (typeof requested !== 'string' || requested === MODERN_REVISION) return undefined;
  const error = new UnsupportedProtocolVersionError({
    supported: [MODERN_REVISION],
    requested: excerpt(requested),
  });
  return {
    jsonrpc: '2.0',
    id: message.id,
    error: { code: error.code, message: error.message, data: error.data },
  };
}
