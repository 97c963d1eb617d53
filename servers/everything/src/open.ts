import { setTimeout as sleep } from 'node:timers/promises';
import { createRequestStateCodec, type ServerContext } from '@modelcontextprotocol/server';
import {
  excerpt,
  type Launch,
  type Opened,
  type Tool,
  toAbsolute,
  UsageError,
  UserError,
} from '@plumbline-mcp/kit';
import type { Walks } from './check/walks.ts';
import type { Dependencies } from './dependencies.ts';
import { type DownloadLimits, parseDomains } from './domain/download.ts';
import { MASK } from './domain/masking.ts';
import { createExtension } from './extension.ts';
import { type Fault, parseFaults } from './faults/catalogue.ts';
import { FaultPlan } from './faults/plan.ts';
import type { OPTIONS } from './options.ts';
import { envelopeOf, Peers } from './protocol/peer.ts';
import { Conversations } from './report/conversations.ts';
import { Recorder } from './wire/recorder.ts';
import { safely, type Wire } from './wire/wire.ts';

const CRASH_STATUS = 70;
/** A host may kill the server instead of letting it exit, so the report is also written on the way. */
const REPORT_INTERVAL_MS = 1000;
const LAST_OUTPUT_MS = 5000;

export type Started = Launch<typeof OPTIONS>;

/** Sets up what the tools and the transports share. `isCheck` is for the check command. */
export async function open(
  launch: Started,
  allTools: readonly Tool<Dependencies>[],
  isCheck = false,
): Promise<Opened<Dependencies> & Pick<Dependencies, 'walks'> & { wire: Wire }> {
  const { values, env, settings, log } = launch;
  const tools = new Map<unknown, Tool<Dependencies>>(allTools.map((tool) => [tool.name, tool]));
  const plan = new FaultPlan(readFaults(launch, tools), values.seed);
  const downloadLimits = readDownloadLimits(launch);
  const environment = values['reveal-env']
    ? { ...env }
    : Object.fromEntries(Object.keys(env).map((name) => [name, MASK]));

  const peers = new Peers(values.seed);
  const conversations = new Conversations((name) => tools.get(name));
  const wire: Wire = {
    conversations,
    peers,
    plan,
    log,
    recorder: values.record === undefined ? undefined : new Recorder(pathOf(values.record)),
    sending: new Set(),
    report() {
      const report = { ...conversations.report(), faultsNotExercised: plan.unused };
      return loadedWalks?.score(report) ?? report;
    },
    crash() {
      updateReport();
      process.exit(CRASH_STATUS);
    },
  };

  let loadedWalks: Walks | undefined;
  const walks = async (): Promise<Walks> => {
    const { Walks } = await import('./check/walks.ts');
    loadedWalks ??= new Walks(wire, { seed: values.seed, skip: values.skip, isCommand: isCheck });
    return loadedWalks;
  };
  // Now, so that a wrong name in --skip is refused at the start.
  if (isCheck || values.skip.length > 0) await walks();

  const writeReport =
    values.report === undefined
      ? undefined
      : (await import('./report/files.ts')).openReportFiles(pathOf(values.report), wire.report);
  const updateReport = (): void => safely(wire, () => writeReport?.());
  if (writeReport) setInterval(updateReport, REPORT_INTERVAL_MS).unref();

  let codec: ReturnType<Dependencies['stateCodec']> | undefined;
  const stateCodec: Dependencies['stateCodec'] = () => {
    codec ??= createRequestStateCodec({
      key: settings.stateSecret ?? crypto.getRandomValues(new Uint8Array(32)),
    });
    return codec;
  };

  const conversationOf = (sessionId: string | undefined, request: ServerContext) => {
    const info = envelopeOf(request)['io.modelcontextprotocol/clientInfo'];
    const own = sessionId
      ? conversations.ofSession(sessionId)
      : conversations.ofName(info, request.http?.req?.headers.get('user-agent'));
    if (!own) throw new UserError('The server has lost track of this client. Connect again.');
    return own;
  };

  return {
    wire,
    walks,
    dependenciesFor: ({ id, subject }) => ({
      peer: peers.of({ id, subject }),
      environment,
      downloadLimits,
      stateCodec,
      walks,
      conversationOf: (request) => conversationOf(id, request),
      // The scorecard is left to the files and GET /report, since it would not fit every result.
      report: (request) =>
        request
          ? conversations.report([conversationOf(id, request)])
          : { ...wire.report(), scorecard: undefined },
    }),
    extension: createExtension(wire, {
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

function readFaults({ values, settings }: Started, tools: ReadonlyMap<unknown, unknown>): Fault[] {
  const faults = values.fault.flatMap(parseFaults);
  for (const { name, stage, on } of faults) {
    if (stage === 'http' && !settings.http) throw new UsageError(`--fault ${name} needs HTTP; add --http.`);
    const isMethod = on === undefined || /^(all|initialize|ping|\w+(\/\w+)+)$/.test(on);
    if (!isMethod && !tools.has(on)) {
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
