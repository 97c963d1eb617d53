import { excerpt, runServer, UsageError } from '@plumbline-mcp/kit';
import { features } from './features/index.ts';
import { open, type Started } from './open.ts';
import { OPTIONS } from './options.ts';
import { everythingServer } from './server.ts';

const HTTP_ALIASES = ['sse', 'streamableHttp'];

runServer({
  server: everythingServer,
  features,
  options: OPTIONS,
  positionals: '[stdio|sse|streamableHttp]',
  httpAliases: HTTP_ALIASES,
  examples: ['streamableHttp --page-size 2', '--protocol 2025-06-18'],
  open(launch) {
    checkTransport(launch);
    return open(launch);
  },
});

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
