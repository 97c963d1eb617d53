import { setTimeout as sleep } from 'node:timers/promises';
import { createRequestStateCodec, type ServerContext } from '@modelcontextprotocol/server';
import { excerpt, type Launch, type Opened, runServer, toAbsolute, UsageError } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';
import { type DownloadLimits, parseDomains } from './domain/download.ts';
import { MASK } from './domain/masking.ts';
import { createExtension } from './extension.ts';
import { type Fault, parseFaults } from './faults/catalogue.ts';
import { FaultPlan } from './faults/plan.ts';
import { OPTIONS } from './options.ts';
import { envelopeOf, Peers } from './protocol/peer.ts';
import { Conversations } from './report/conversations.ts';
import { openReportFiles } from './report/files.ts';
import { everythingServer } from './server.ts';
import { Recorder } from './wire/recorder.ts';
import { safely, type Wire } from './wire/wire.ts';

const HTTP_ALIASES = ['sse', 'streamableHttp'];
const CRASH_STATUS = 70;
/** A host may kill the server instead of letting it exit, so the report is also written on the way. */
const REPORT_INTERVAL_MS = 1000;
const LAST_OUTPUT_MS = 5000;

type Started = Launch<typeof OPTIONS>;

runServer({
  server: everythingServer,
  options: OPTIONS,
  positionals: '[stdio|sse|streamableHttp]',
  httpAliases: HTTP_ALIASES,
  examples: [
    'streamableHttp --page-size 2 --report client.json',
    '--protocol 2025-06-18 --record wire.jsonl',
    '--fault slow:ms=500:on=echo --fault crash:after=3',
  ],
  open,
});

function open(launch: Started): Opened<Dependencies> {
  const { values, env, settings, log } = launch;
  checkTransport(launch);
  const plan = new FaultPlan(readFaults(launch), values.seed);
  const downloadLimits = readDownloadLimits(launch);
  const environment = values['reveal-env']
    ? { ...env }
    : Object.fromEntries(Object.keys(env).map((name) => [name, MASK]));

  const peers = new Peers(values.seed);
  const tools = new Map<unknown, (typeof everythingServer.tools)[number]>(
    everythingServer.tools.map((tool) => [tool.name, tool]),
  );
  const conversations = new Conversations((name) => tools.get(name));
  const writeReport =
    values.report === undefined
      ? undefined
      : openReportFiles(pathOf(values.report), () => conversations.report());
  const updateReport = (): void => safely(wire, () => writeReport?.());
  const wire: Wire = {
    conversations,
    plan,
    log,
    recorder: values.record === undefined ? undefined : new Recorder(pathOf(values.record)),
    sending: new Set(),
    crash() {
      updateReport();
      process.exit(CRASH_STATUS);
    },
  };
  if (writeReport) setInterval(updateReport, REPORT_INTERVAL_MS).unref();

  let codec: ReturnType<Dependencies['stateCodec']> | undefined;
  const stateCodec: Dependencies['stateCodec'] = () => {
    codec ??= createRequestStateCodec({
      key: settings.stateSecret ?? crypto.getRandomValues(new Uint8Array(32)),
    });
    return codec;
  };

  const reportFor = (sessionId: string | undefined, request?: ServerContext) => {
    if (!request) return conversations.report();
    const info = envelopeOf(request)['io.modelcontextprotocol/clientInfo'];
    const own = sessionId
      ? conversations.ofSession(sessionId)
      : conversations.ofName(info, request.http?.req?.headers.get('user-agent'));
    return conversations.report(own ? [own] : []);
  };

  return {
    dependenciesFor: ({ id, subject }) => ({
      peer: peers.of({ id, subject }),
      environment,
      downloadLimits,
      stateCodec,
      report: (request) => reportFor(id, request),
    }),
    extension: createExtension(peers, wire, {
      revision: values.protocol,
      listTtlMs: values['list-ttl'],
      maxSessions: settings.http?.maxSessions ?? 0,
    }),
    async close() {
      updateReport();
      await Promise.race([Promise.allSettled(wire.sending), sleep(LAST_OUTPUT_MS)]);
      updateReport();
    },
  };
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

function readFaults({ values, settings }: Started): Fault[] {
  const faults = values.fault.flatMap(parseFaults);
  for (const { name, stage, on } of faults) {
    if (stage === 'http' && !settings.http) throw new UsageError(`--fault ${name} needs HTTP; add --http.`);
    const isMethod = on === undefined || /^(all|initialize|ping|\w+(\/\w+)+)$/.test(on);
    if (!isMethod && !everythingServer.tools.some((tool) => tool.name === on)) {
      throw new UsageError(`--fault ${name}: on must be a tool, a method or "all", not "${excerpt(on)}".`);
    }
  }
  return faults;
}

function readDownloadLimits({ values, env }: Started): DownloadLimits {
  const positive = (name: string, fallback: number): number => {
    const text = env[name]?.trim();
    if (!text || /^[1-9]\d{0,8}$/.test(text)) return text ? Number(text) : fallback;
    throw new UsageError(`${name} must be a whole number from 1 to 999999999, not "${excerpt(text)}".`);
  };
  return {
    domains: [env.GZIP_ALLOWED_DOMAINS ?? '', ...values['allow-domain']].flatMap(parseDomains),
    maxBytes: positive('GZIP_MAX_FETCH_SIZE', 10 * 2 ** 20),
    timeoutMs: positive('GZIP_MAX_FETCH_TIME_MILLIS', 30_000),
  };
}

function pathOf(given: string): string {
  return toAbsolute(given, process.cwd());
}
