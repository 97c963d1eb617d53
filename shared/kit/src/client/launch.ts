import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { type CommandLine, ServerProcess } from './process.ts';
import { type ClientFeatures, Session } from './session.ts';
import { StreamTransport } from './stream-transport.ts';

export type TransportName = 'stdio' | 'http';

export interface Launched extends Session {
  process: ServerProcess;
  /** Where the server listens, on HTTP. */
  url: string | undefined;
  /** Closes the client, stops the server, and gives its exit status. */
  close(): Promise<number | null>;
}

export function httpTransport(url: string, { token }: ClientFeatures): StreamableHTTPClientTransport {
  const headers = token === undefined ? undefined : { authorization: `Bearer ${token}` };
  return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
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
    await session.connect(url ? httpTransport(url, features) : new StreamTransport(stdout, stdin));
    return Object.assign(session, { process, url, close });
  } catch (cause) {
    await close();
    throw new Error(`The server did not start. ${process.stderr.trim() || String(cause)}`, { cause });
  }
}
