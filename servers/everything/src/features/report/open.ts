import { type Launch, type Options, toAbsolute, UserError } from '@plumbline-mcp/kit';
import type { Started } from '../../open.ts';
import { envelopeOf } from '../../protocol/peer.ts';
import type { Wire } from '../../wire/tap.ts';
import type { FaultPlan } from '../faults/plan.ts';
import { authTap } from './check/auth-tap.ts';
import type { Walks } from './check/walks.ts';
import type { Conversation } from './conversation.ts';
import { Conversations } from './conversations.ts';
import type { Report } from './format.ts';
import { Recorder } from './recorder.ts';
import { USAGE_STATUS } from './report-paths.ts';
import { reportTap, safely } from './tap.ts';
import type { WatchedWire } from './wire.ts';

/** A host may kill the server instead of letting it exit, so the report is also written on the way. */
const REPORT_INTERVAL_MS = 1000;

export const OPTIONS = {
  report: {
    value: 'FILE',
    description:
      'Write the report on the client as JSON, with a page beside it; after a check also JUnit XML.',
  },
  skip: {
    value: 'A,B',
    repeatable: true,
    description: 'Leave these steps out of the check, and accept breaches of these rules.',
  },
  timeout: {
    value: 'SECONDS',
    range: [1, 86_400],
    description: 'How long check waits for a silent client (default 30; 300 with {prompt} or no command).',
  },
  record: {
    value: 'FILE',
    description: 'Append every message to this file as JSON lines, with tokens masked.',
  },
} as const satisfies Options;

export interface ReportDependencies extends WatchedWire {
  /** The check, which is loaded when a client first asks for it. */
  walks(): Promise<Walks>;
}

export async function openReport(
  launch: Launch<typeof OPTIONS>,
  wire: Wire & { plan: FaultPlan },
): Promise<ReportDependencies> {
  const { values, server, log } = launch as typeof launch & Started;
  const { plan } = wire;
  const { http } = launch.settings;
  const tools = new Map<unknown, (typeof server.tools)[number]>(
    server.tools.map((tool) => [tool.name, tool]),
  );
  const skipped =
    values.skip.length > 0 ? (await import('./check/skip.ts')).readSkipped(values.skip) : new Set<string>();
  const conversations = new Conversations((name) => tools.get(name), {
    pinned: values.protocol,
    accepted: skipped,
  });
  plan.onDraw = (client, faults, request) =>
    conversations.hit(client as Conversation | undefined, faults, request);

  let loadedWalks: Walks | undefined;
  let final: Report | undefined;
  const report = (): Report => {
    if (final) return final;
    const whole = { ...conversations.report(), faultsNotExercised: plan.unused };
    return loadedWalks?.score(whole) ?? whole;
  };
  const recorder =
    values.record === undefined ? undefined : new Recorder(toAbsolute(values.record, process.cwd()));
  const watched: ReportDependencies = {
    ...wire,
    taps: [...wire.taps, reportTap(conversations, report, recorder, log), authTap(() => loadedWalks)],
    conversations,
    report,
    skipped,
    finalReport() {
      final = report();
      return final;
    },
    conversationOf({ caller, request }) {
      const info = envelopeOf(request)['io.modelcontextprotocol/clientInfo'];
      const own = caller.id
        ? conversations.ofSession(caller.id)
        : conversations.ofName(info, request.http?.req?.headers.get('user-agent'));
      if (!own) throw new UserError('The server has lost track of this client. Connect again.');
      return own;
    },
    async walks() {
      const { Walks } = await import('./check/walks.ts');
      loadedWalks ??= new Walks(watched, {
        seed: values.seed,
        skipped,
        command: launch.command === 'check' ? (launch.positionals.length > 0 ? 'runs' : 'waits') : undefined,
        canAuthorize: Boolean(http?.isLoopback && !http.oauth && !http.sharedToken && !http.publicUrl),
      });
      return loadedWalks;
    },
  };
  // Now, so that the first files have a scorecard.
  if (launch.command === 'check') await watched.walks();

  if (values.report !== undefined) {
    const write = (await import('./files.ts')).openReportFiles(
      toAbsolute(values.report, process.cwd()),
      report,
    );
    setInterval(() => safely(log, write), REPORT_INTERVAL_MS).unref();
    process.on('exit', (status) => status !== USAGE_STATUS && safely(log, write));
  }
  return watched;
}
