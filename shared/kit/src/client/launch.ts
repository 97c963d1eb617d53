import { type CommandLine, ServerProcess } from './process.ts';
import { type ClientFeatures, Session } from './session.ts';
import { httpTransport, StreamTransport } from './transports.ts';

/** How a client reaches the server. */
export type TransportName = 'stdio' | 'http';

/** A client with the server process that it talks to. */
export interface Launched extends Session {
  process: ServerProcess;
  /** Where the server listens, on HTTP. */
  url: string | undefined;
  /** Closes the client, stops the server, and gives its exit status. */
  close(): Promise<number | null>;
}

/** Starts a server process and connects a real client to it. */
export async function launch(
  commandLine: CommandLine,
  { transport = 'stdio', ...features }: ClientFeatures & { transport?: TransportName } = {},
): Promise<Launched> {
  const isHttp = transport === 'http';
  const args = [...(commandLine.args ?? []), ...(isHttp ? ['--http', '--port', '0'] : [])];
  const process = new ServerProcess({ ...commandLine, args });
  const session = new Session(features);
  const close = async (): Promise<number | null> => {
    await session.client.close();
    return process.stop(isHttp ? 'SIGTERM' : undefined);
  };
  try {
    const url = isHttp ? await process.url() : undefined;
    const { stdout, stdin } = process.child;
    await session.connect(
      url ? httpTransport(url, features.token ?? process.token) : new StreamTransport(stdout, stdin),
    );
    return Object.assign(session, { process, url, close });
  } catch (cause) {
    await close();
    throw new Error(`The server did not start. ${process.stderr.trim() || String(cause)}`, { cause });
  }
}
