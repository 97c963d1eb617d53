import { PassThrough } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { httpTransport, type Launched, launch, type TransportName } from '../client/launch.ts';
import type { CommandLine } from '../client/process.ts';
import { type ClientFeatures, Session } from '../client/session.ts';
import { StreamTransport } from '../client/stream-transport.ts';
import type { Extension } from '../extension.ts';
import { parseOptions } from '../launch/options.ts';
import { COMMON_OPTIONS, readSettings } from '../launch/settings.ts';
import { createLog } from '../log.ts';
import { createService, type DependenciesFor, type ServerDefinition } from '../service.ts';
import { serveHttp } from '../transports/http.ts';
import { serveStdio } from '../transports/stdio.ts';
import { temporaryDirectory } from './files.ts';

/** Each era on each transport, for `describe.each`. */
export const EVERY_MODE = [
  { era: 'legacy', transport: 'stdio' },
  { era: 'legacy', transport: 'http' },
  { era: 'modern', transport: 'stdio' },
  { era: 'modern', transport: 'http' },
] as const;

export interface ConnectOptions extends ClientFeatures, Omit<CommandLine, 'command'> {
  transport?: TransportName;
}

/** Runs a bundle in an almost empty environment, with a home directory that lasts as long as the test. */
export function bundleCommand(
  bundle: string | URL,
  { args = [], env, cwd }: ConnectOptions = {},
): CommandLine {
  const home = env?.HOME ?? temporaryDirectory();
  const { PATH, SystemRoot } = process.env;
  return {
    command: process.execPath,
    args: [bundle instanceof URL ? fileURLToPath(bundle) : bundle, ...args],
    env: { PATH, SystemRoot, HOME: home, USERPROFILE: home, ...env },
    cwd: cwd ?? home,
  };
}

/** Starts a built server and connects a real client. Both end with the test. */
export async function connect(bundle: string | URL, options: ConnectOptions = {}): Promise<Launched> {
  const launched = await launch(bundleCommand(bundle, options), options);
  onTestFinished(async () => {
    await launched.close();
  });
  // From here on the client checks each result against its tool's output schema.
  await launched.client.listTools();
  return launched;
}

/** Serves a definition inside the test's process, so that the test can hand it a clock or a resolver. */
export async function connectInProcess<Dependencies>(
  definition: ServerDefinition<Dependencies>,
  dependenciesFor: DependenciesFor<Dependencies>,
  options: ConnectOptions & { extension?: Extension<Dependencies> } = {},
): Promise<Session & { url: string | undefined; stderr: Record<string, unknown>[] }> {
  const { transport = 'stdio', args = [], env = {}, extension, ...features } = options;
  const flags = transport === 'http' ? ['--http', '--port', '0', ...args] : args;
  const settings = readSettings(parseOptions(flags, COMMON_OPTIONS).values, env);
  const stderr: Record<string, unknown>[] = [];
  const log = createLog(definition.name, settings.logLevel, (line) => stderr.push(JSON.parse(line)));
  const service = createService(definition, dependenciesFor, settings, log, extension);

  const [toServer, fromServer] = [new PassThrough(), new PassThrough()];
  const listening = settings.http && (await serveHttp(service, settings.http));
  const serving = listening ?? serveStdio(service, toServer, fromServer);
  const url = listening?.url;
  const session = new Session(features);
  onTestFinished(async () => {
    await session.client.close();
    await serving.close();
  });
  await session.connect(url ? httpTransport(url, features) : new StreamTransport(fromServer, toServer));
  await session.client.listTools();
  return Object.assign(session, { url, stderr });
}

/** A further client of an HTTP server that is already running. */
export async function connectToUrl(url: string, features: ClientFeatures = {}): Promise<Session> {
  const session = new Session(features);
  onTestFinished(() => session.client.close());
  await session.connect(httpTransport(url, features));
  return session;
}
