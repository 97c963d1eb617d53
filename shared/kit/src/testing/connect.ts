import { PassThrough } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { createRuntime } from '../calls/runtime.ts';
import { type Launched, launch, type TransportName } from '../client/launch.ts';
import type { CommandLine } from '../client/process.ts';
import { type ClientFeatures, Session } from '../client/session.ts';
import { httpTransport, StreamTransport } from '../client/transports.ts';
import { createLog } from '../common/log.ts';
import { parseOptions } from '../common/options.ts';
import type { DependenciesFor, ServerDefinition } from '../definitions/server.ts';
import { serveHttp } from '../http/serve.ts';
import { COMMON_OPTIONS, readSettings } from '../launch/settings.ts';
import type { Extension } from '../protocol/extension.ts';
import { serveStdio } from '../stdio/serve.ts';
import { checkResults, showLogOnFailure } from './checks.ts';
import { temporaryDirectory } from './files.ts';

/** Each era on each transport, for `describe.each`. */
export const EVERY_MODE = [
  { era: 'legacy', transport: 'stdio' },
  { era: 'legacy', transport: 'http' },
  { era: 'modern', transport: 'stdio' },
  { era: 'modern', transport: 'http' },
] as const;

/** What `close` gives for a server that ends well. On HTTP a signal ends it, which on Windows kills it outright. */
export const cleanExit = ({ transport }: { transport?: TransportName }): 0 | null =>
  transport === 'http' && process.platform === 'win32' ? null : 0;

/** The client's features, and the server's arguments and environment. */
export interface ConnectOptions extends ClientFeatures, Omit<CommandLine, 'command'> {
  transport?: TransportName;
}

/** Runs a bundle in an almost empty environment, with a home directory that lasts as long as the test. */
export function bundleCommand(bundle: string | URL, { args = [], env, cwd }: ConnectOptions = {}) {
  const home = env?.HOME ?? temporaryDirectory();
  const { PATH, SystemRoot } = process.env;
  return {
    command: process.execPath,
    args: [bundle instanceof URL ? fileURLToPath(bundle) : bundle, ...args],
    env: { PATH, SystemRoot, HOME: home, USERPROFILE: home, ...env },
    cwd: cwd ?? home,
  };
}

/**
 * Starts a built server and connects a real client. Both end with the test, and a failing test shows the server's log.
 * @example
 * const server = await connect(new URL('../dist/main.cjs', import.meta.url), { era: 'modern', args: ['--read-only'] });
 * expect((await server.call('greet', { name: 'Ann' })).text).toBe('Hello, Ann.');
 */
export async function connect(bundle: string | URL, options: ConnectOptions = {}): Promise<Launched> {
  const launched = await launch(bundleCommand(bundle, options), options);
  onTestFinished(async () => void (await launched.close()));
  showLogOnFailure(() => launched.process.stderr);
  return checkResults(launched);
}

/** Serves a definition inside the test's process, so that the test can hand it a clock or a resolver. */
export async function connectInProcess<Dependencies>(
  definition: ServerDefinition<Dependencies>,
  dependenciesFor: DependenciesFor<Dependencies>,
  options: ConnectOptions & { extension?: Extension<Dependencies> } = {},
): Promise<Session & { url: string | undefined; stderr: Record<string, unknown>[] }> {
  const { transport = 'stdio', args = [], env = {}, extension = {}, ...features } = options;
  const flags = transport === 'http' ? ['--http', '--port', '0', ...args] : args;
  const settings = readSettings(parseOptions(flags, COMMON_OPTIONS).values, env);
  const stderr: Record<string, unknown>[] = [];
  const log = createLog(definition.name, settings.logLevel, (line) => stderr.push(JSON.parse(line)));
  const service = { ...createRuntime(definition, dependenciesFor, settings, log), extension };
  showLogOnFailure(() => stderr.map((line) => JSON.stringify(line)).join('\n'));

  const [toServer, fromServer] = [new PassThrough(), new PassThrough()];
  const listening = settings.http && (await serveHttp(service, settings.http));
  const serving = listening ?? serveStdio(service, toServer, fromServer);
  const url = listening?.url;
  const session = new Session(features);
  onTestFinished(async () => {
    await session.client.close();
    await serving.close();
  });
  await session.connect(url ? httpTransport(url, features.token) : new StreamTransport(fromServer, toServer));
  return checkResults(Object.assign(session, { url, stderr }));
}

/** A further client of an HTTP server that is already running. */
export async function connectToUrl(url: string, features: ClientFeatures = {}): Promise<Session> {
  const session = new Session(features);
  onTestFinished(() => session.client.close());
  await session.connect(httpTransport(url, features.token));
  return session;
}
