import type { Readable, Writable } from 'node:stream';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

/**
 * The client's end of stdio, over streams that the caller owns: `new StreamTransport(fromServer, toServer)`.
 * Both ends frame messages alike, and of the SDK's two transports only the server's takes streams.
 */
export class StreamTransport extends StdioServerTransport {
  readonly #toServer: Writable;

  constructor(fromServer: Readable, toServer: Writable) {
    // The SDK adds listeners for each message that waits to be written.
    super(fromServer, toServer.setMaxListeners(0));
    this.#toServer = toServer;
    // Otherwise closing pauses the stream, and a server that is still writing could not exit.
    fromServer.on('data', () => {});
  }

  override close(): Promise<void> {
    this.#toServer.end();
    return super.close();
  }
}

export function httpTransport(url: string, token: string | undefined): StreamableHTTPClientTransport {
  const headers = token === undefined ? undefined : { authorization: `Bearer ${token}` };
  return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
}
