import { excerpt, UsageError, UserError } from '../errors.ts';
import { createLog, type Log, logFault } from '../log.ts';
import { createService, type Service } from '../service.ts';
import type { Serving } from '../transports/json-rpc.ts';
import { serveStdio } from '../transports/stdio.ts';
import { type Options, type OptionValues, parseOptions, unexpandedVariable } from './options.ts';
import { formatHelp, type Launch, type Opened, type Program } from './program.ts';
import {
  COMMON_OPTIONS,
  type CommonValues,
  readSettings,
  SECRET_VARIABLES,
  type Settings,
} from './settings.ts';

/** How long open calls may take to finish after a signal. A host that started us on stdio will not wait long. */
const STDIO_DRAIN_SECONDS = 5;

/** All of a server's `main.ts`: reads the command line, opens the dependencies, serves, and exits cleanly. */
export function runServer<Dependencies, const Specs extends Options = Record<never, never>>(
  program: Program<Dependencies, Specs>,
  args: string[] = process.argv.slice(2),
): void {
  // A host that has closed our stderr must not take the server down with it.
  process.stderr.on('error', () => {});
  run(program, args).then(
    () => exit(0),
    (error) => {
      if (error instanceof UserError) process.stderr.write(`${error.message}\n`);
      else logFault(createLog(program.server.name, 'error'), error);
      exit(error instanceof UsageError ? 2 : 1);
    },
  );
}

/** Exits once the output is flushed, whatever timers a library has left running. */
function exit(status: number): void {
  process.stderr.write('', () => process.stdout.write('', () => process.exit(status)));
}

async function run<Dependencies, Specs extends Options>(
  program: Program<Dependencies, Specs>,
  args: string[],
): Promise<void> {
  const { server, commands = {} } = program;
  const parsed = parseOptions(args, { ...COMMON_OPTIONS, ...program.options });
  const values = parsed.values as CommonValues & OptionValues<Specs>;
  if (values.help || values.version) {
    process.stdout.write(values.help ? formatHelp(program) : `${server.version}\n`);
    return;
  }
  const [first, ...rest] = parsed.positionals;
  const http = values.http || (program.httpAliases ?? []).some((alias) => alias === first);
  const settings = readSettings({ ...values, http }, process.env);
  for (const name of SECRET_VARIABLES) delete process.env[name];
  const log = createLog(server.name, settings.logLevel);
  const launch: Launch<Specs> = { values, positionals: parsed.positionals, env: process.env, settings, log };
  for (const argument of args) {
    const warning = unexpandedVariable(argument);
    if (warning) log('warning', warning);
  }

  if (first !== undefined && Object.hasOwn(commands, first)) {
    return commands[first]?.run({ ...launch, positionals: rest });
  }
  if (first !== undefined && !program.positionals) {
    throw new UsageError(`Unexpected argument "${excerpt(first)}"; --help shows the usage.`);
  }

  const opened = await program.open(launch);
  try {
    await serve(
      createService(server, opened.dependenciesFor, settings, log, opened.extension),
      settings,
      opened,
    );
  } finally {
    await opened.close?.();
  }
}

async function serve<Dependencies>(
  service: Service<Dependencies>,
  { http }: Settings,
  { isReady }: Opened<Dependencies>,
): Promise<void> {
  const { log } = service;
  const signalled = new Promise<void>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve());
  });
  process.on('unhandledRejection', (error) => logFault(log, error));

  let serving: Serving;
  if (http) {
    // Loaded only now, since most servers are started on stdio and are judged by how fast.
    const { serveHttp } = await import('../transports/http.ts');
    const listening = await serveHttp(service, http, isReady);
    log('info', 'listening', { url: listening.url });
    serving = listening;
    await signalled;
  } else {
    keepConsoleOffStdout(log);
    const connected = serveStdio(service, process.stdin, process.stdout);
    serving = connected;
    await Promise.race([signalled, connected.finished]);
  }
  const drainMs = (http?.drainSeconds ?? STDIO_DRAIN_SECONDS) * 1000;
  await Promise.race([serving.close(), new Promise((resolve) => setTimeout(resolve, drainMs))]);
}

/** One stray `console.log`, ours or a library's, would corrupt the protocol stream. */
function keepConsoleOffStdout(log: Log): void {
  const toLog = (...parts: unknown[]): void => log('info', 'console', { text: parts.map(String).join(' ') });
  Object.assign(console, { log: toLog, info: toLog, debug: toLog, dir: toLog, table: toLog });
}
