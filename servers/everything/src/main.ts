import { excerpt, runServer, UsageError } from '@plumbline-mcp/kit';
import { listen } from '@plumbline-mcp/kit/extend';
import { open, type Started } from './open.ts';
import { OPTIONS } from './options.ts';
import { everythingServer } from './server.ts';

const HTTP_ALIASES = ['sse', 'streamableHttp'];
/** Small enough that the tools take several pages. */
const CHECK_PAGE_SIZE = 30;

runServer({
  server: everythingServer,
  options: OPTIONS,
  positionals: '[stdio|sse|streamableHttp]',
  httpAliases: [...HTTP_ALIASES, 'check'],
  commands: {
    check: {
      positionals: '[-- CLIENT...]',
      description:
        'Run a client, or wait for one, and score it. In CLIENT, {url}, {command} and {prompt} are filled in.',
      run: check,
    },
    relay: {
      positionals: 'PORT',
      description: 'Join stdio to a running check. This is what {command} stands for.',
      run: async ({ positionals }) => (await import('./check/relay.ts')).relay(positionals),
    },
  },
  examples: [
    'check --report check.json -- python client.py {url}',
    'streamableHttp --page-size 2 --report client.json',
    '--protocol 2025-06-18 --record wire.jsonl',
    '--fault slow:ms=500:on=echo --fault crash:after=3',
  ],
  open(launch) {
    checkTransport(launch);
    return open(launch, everythingServer.tools);
  },
});

async function check(launch: Started): Promise<void> {
  const { values, env, positionals: words, log } = launch;
  if (values.fault.length > 0) throw new UsageError('check brings its own faults; leave out --fault.');
  const settings = { ...launch.settings, pageSize: values['page-size'] ?? CHECK_PAGE_SIZE };
  // A command is told the address, so any free port will do.
  if (settings.http && words.length > 0 && values.port === undefined && !env.PORT)
    settings.http = { ...settings.http, port: 0 };

  const opened = await open({ ...launch, settings }, everythingServer.tools, true);
  try {
    const { runCheck } = await import('./check/command.ts');
    const { url, service } = await listen(everythingServer, opened, settings, log);
    const isProgram = words.length > 0 && !words.some((word) => word.includes('{prompt}'));
    const timeoutSeconds = values.timeout ?? (isProgram ? 30 : 300);
    await runCheck({
      wire: opened.wire,
      walk: (await opened.walks()).latest,
      service,
      url,
      words,
      timeoutSeconds,
    });
  } finally {
    await opened.close?.();
  }
}

function checkTransport({ positionals, settings }: Started): void {
  const [transport = settings.http ? 'sse' : 'stdio', extra] = positionals;
  const unknown = ['stdio', ...HTTP_ALIASES].includes(transport) ? extra : transport;
  if (unknown !== undefined) {
    throw new UsageError(
      `Unexpected argument "${excerpt(unknown)}"; give one of stdio, sse and streamableHttp.`,
    );
  }
  if (transport === 'stdio' && settings.http) throw new UsageError('Give either stdio or --http, not both.');
}
