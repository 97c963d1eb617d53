// On stdio the client starts the server, and may start it many times. What it starts is a relay to the one process
// that holds the check, so that a crash of "the server" loses nothing.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import { UsageError, UserError } from '@plumbline-mcp/kit';
import { type Service, serveStreams } from '@plumbline-mcp/kit/extend';
import type { Dependencies } from '../../../dependencies.ts';
import { tapLines } from '../../../wire/lines.ts';
import { asLine } from '../../../wire/outlet.ts';
import type { Wire } from '../../../wire/tap.ts';

const LOOPBACK = '127.0.0.1';

/** Serves each relay as a stdio client. Returns the command line that starts one. */
export async function serveRelays(wire: Wire, service: Service<Dependencies>): Promise<string[]> {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    const id = crypto.randomUUID();
    const drop = (): void => void socket.destroy();
    const framing = { frame: asLine, drop, crash: drop };
    const streams = tapLines(wire, { transport: 'stdio', id }, { input: socket, output: socket }, framing);
    const serving = serveStreams(service, streams, id);
    socket.on('close', () => streams.output.destroy(new Error('The relay has gone')));
    void serving.finished.then(() => serving.close()).finally(() => socket.end());
  });
  await once(server.listen(0, LOOPBACK).unref(), 'listening');
  const { port } = server.address() as AddressInfo;
  return [process.execPath, fileURLToPath(new URL('main.cjs', import.meta.url)), 'relay', String(port)];
}

/** Joins stdin and stdout to the check. It fails if the check hangs up first, as a server that crashes does. */
export async function relay([port = '']: string[]): Promise<void> {
  if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535)
    throw new UsageError('relay needs the port that check gave it.');
  const socket = connect({ port: Number(port), host: LOOPBACK, noDelay: true });
  process.stdin.pipe(socket).pipe(process.stdout, { end: false });
  await once(socket, 'close').catch(() => {});
  if (!process.stdin.readableEnded)
    throw new UserError('The check ended this connection, as some of its steps do, or is not running.');
}
