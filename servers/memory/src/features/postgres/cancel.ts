// https://www.postgresql.org/docs/current/protocol-flow.html#PROTOCOL-FLOW-CANCELING-REQUESTS
import { connect, type Socket } from 'node:net';
import type { Client } from 'pg';

const CANCEL_REQUEST_CODE = 80_877_102;

/** Asks the server to stop the client's running statement. It never says whether it did. */
export function requestCancel(
  { host, port, connection, processID, secretKey }: Client,
  signal: AbortSignal,
): Promise<void> {
  const request = Buffer.alloc(16);
  for (const [index, field] of [request.length, CANCEL_REQUEST_CODE, processID, secretKey].entries()) {
    request.writeInt32BE(field, 4 * index);
  }
  // A name may stand for several servers.
  const { remoteAddress = host } = connection.stream as Socket;
  const address = host.startsWith('/') ? { path: `${host}/.s.PGSQL.${port}` } : { host: remoteAddress, port };
  return new Promise((resolve) => {
    const socket = connect({ ...address, signal }).on('error', () => {});
    socket
      .on('close', () => resolve())
      .resume()
      .write(request);
  });
}
