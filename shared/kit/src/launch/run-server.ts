import { Console } from 'node:console';
import { Writable } from 'node:stream';
import { createRuntime } from '../calls/runtime.ts';
import { describeTool } from '../calls/toolbox.ts';
import { UsageError, UserError } from '../common/errors.ts';
import { createLog, type Log, logFault } from '../common/log.ts';
import {
  type Options,
  type OptionValues,
  parseOptions,
  refuseSwallowedFlags,
  unexpandedVariable,
} from '../common/options.ts';
import { excerpt } from '../common/wording.ts';
import type { ServerDefinition } from '../definitions/server.ts';
import type { Tool } from '../definitions/tool.ts';
import { localToken } from '../http/auth/local-token.ts';
import { serverDirectory } from '../paths/user-directory.ts';
import type { Service } from '../protocol/extension.ts';
import type { Serving } from '../protocol/json-rpc.ts';
import { serveStdio } from '../stdio/serve.ts';
import type { Launch } from './features.ts';
import { assemble, formatHelp, type Opened, type Program } from './program.ts';
import { COMMON_OPTIONS, readSettings, type Settings } from './settings.ts';

/** How long open calls may take to finish after a signal. A host that started us on stdio will not wait long. */
const STDIO_DRAIN_SECONDS = 5;

/**
 * All of a server's `main.ts`: reads the command line, opens the dependencies, serves, and exits cleanly.
 * @example
 * runServer({
 *   server,
 *   options: { file: { value: 'PATH', description: 'Where the notes are kept.' } },
 *   open({ values, directory }) {
 *     const notebook = new Notebook(values.file ?? join(directory('data'), 'notes.json'));
 *     return { dependenciesFor: () => ({ notebook }) };
 *   },
 * });
 */
export function runServer<Dependencies, const Specs extends Options = Record<never, never>>(
  program: Program<Dependencies, Specs>,
  args: string[] = process.argv.slice(2),
): void {
  // A host that has closed our stderr must not take the server down with it.
  process.stderr.on('error', () => {});
  const fail = (error: unknown): void => {
    if (error instanceof UserError) process.stderr.write(`${error.message}\n`);
    else logFault(createLog(program.server.name, 'error'), error);
    exit(error instanceof UsageError ? 2 : 1);
  };
  process.once('uncaughtException', fail);
  run(assemble(program), args).then(() => exit(0), fail);
}

/** Exits once the output is flushed, whatever timers a library has left running. */
function exit(status: number): void {
  process.stderr.write('', () => process.stdout.write('', () => process.exit(status)));
}

async function run<D, Specs extends Options>(program: Program<D, Specs>, args: string[]): Promise<void> {
  const { server, commands = {}, features = [] } = program;
  const specs = { ...COMMON_OPTIONS, ...program.options };
  const parsed = parseOptions(args, specs);
  const values = parsed.values as OptionValues<typeof COMMON_OPTIONS> & OptionValues<Specs>;
  if (values.help || values.version) {
    process.stdout.write(values.help ? formatHelp(program) : `${server.version}\n`);
    return;
  }
  if (values['check-tools']) return checkTools(server.tools);
  refuseSwallowedFlags(server.name, specs, process.env);
  const [first, ...rest] = parsed.positionals;
  const http =
    values.http ||
    commands[first ?? '']?.isHttp ||
    (program.httpAliases ?? []).some((alias) => alias === first);
  const settings = readSettings({ ...values, http }, process.env);
  // The kit's own secrets leave the environment, so that no child process sees them.
  for (const name of ['MCP_AUTH_TOKEN', 'MCP_STATE_SECRET']) delete process.env[name];
  const log = createLog(server.name, settings.logLevel);
  const { env } = process;
  const directory: Launch<Specs>['directory'] = (kind) => serverDirectory(server.name, kind, env);
  const launch: Launch<Specs> = {
    values,
    positionals: parsed.positionals,
    env,
    settings,
    log,
    directory,
    server,
    features,
  };
  for (const warning of args.map(unexpandedVariable)) if (warning) log('warning', warning);

  if (first !== undefined && Object.hasOwn(commands, first)) {
    return commands[first]?.run({ ...launch, command: first, positionals: rest });
  }
  if (first !== undefined && !program.positionals) {
    throw new UsageError(`Unexpected argument "${excerpt(first)}"; --help shows the usage.`);
  }

  if (!settings.http) keepConsoleOffStdout(log);
  const made = program.needsToken && settings.http?.isAuthUnset ? localToken(directory('state')) : undefined;
  if (made && settings.http) settings.http.sharedToken = made.token;
  const opened = await program.open(launch);
  try {
    await serve(createService(server, opened, settings, log), settings, opened, made?.file);
  } finally {
    await opened.close?.();
  }
}

async function serve<D>(service: Service<D>, { http }: Settings, { isReady }: Opened<D>, tokenFile?: string) {
  const { log } = service;
  const signalled = new Promise<void>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve());
  });
  process.on('unhandledRejection', (error) => logFault(log, error));

  let serving: Serving;
  if (http) {
    // Loaded only now, since most servers are started on stdio and are judged by how fast.
    const { serveHttp } = await import('../http/serve.ts');
    const listening = await serveHttp(service, http, isReady);
    log('info', 'listening', { url: listening.url, tokenFile });
    serving = listening;
    await signalled;
  } else {
    const connected = serveStdio(service, process.stdin, process.stdout);
    serving = connected;
    await Promise.race([signalled, connected.finished]);
  }
  const drainMs = (http?.drainSeconds ?? STDIO_DRAIN_SECONDS) * 1000;
  await Promise.race([serving.close(), new Promise((resolve) => setTimeout(resolve, drainMs))]);
}

/** Serves on HTTP beside a command of the program, until the process ends. `settings` must be those of `--http`. */
export async function listen<D>(
  server: ServerDefinition<D>,
  opened: Opened<D>,
  settings: Settings,
  log: Log,
) {
  if (!settings.http) throw new UsageError('This command needs --http.');
  const service = createService(server, opened, settings, log);
  const { serveHttp } = await import('../http/serve.ts');
  process.on('unhandledRejection', (error) => logFault(log, error));
  return { service, url: (await serveHttp(service, settings.http, opened.isReady)).url };
}

function createService<D>(
  server: ServerDefinition<D>,
  opened: Opened<D>,
  settings: Settings,
  log: Log,
): Service<D> {
  return {
    ...createRuntime(server, opened.dependenciesFor, settings, log),
    extension: opened.extension ?? {},
  };
}

/** One stray `console.log`, ours or a library's, would corrupt the protocol stream. */
function keepConsoleOffStdout(log: Log): void {
  const write = (text: string, _encoding: unknown, done: () => void): void => {
    log('info', 'console', { text: text.trimEnd() });
    done();
  };
  const { log: print, info, debug, dir, table } = new Console(new Writable({ write, decodeStrings: false }));
  Object.assign(console, { log: print, info, debug, dir, table });
}

/** The build runs this, so that a tool list that fails, fails there. */
function checkTools<Dependencies>(tools: readonly Tool<Dependencies>[]): void {
  const paths = new Set<string>();
  for (const [index, tool] of tools.entries()) {
    if (tools.findIndex(({ name }) => name === tool.name) < index)
      throw new UserError(`Two tools are named ${tool.name}.`);
    JSON.stringify(describeTool(tool, (path) => paths.add(path)));
  }
  const advice = 'some clients reject a field without one plain type. Prefer .optional() or z.enum().';
  for (const path of paths) process.stderr.write(`Warning: ${path} is not portable: ${advice}\n`);
}
