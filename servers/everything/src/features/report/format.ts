import { type Budget, fitResult, paginate } from '@plumbline-mcp/kit';
import * as z from 'zod';

export const REPORT_VERSION = 2;

const findingSchema = z.object({
  rule: z.string(),
  level: z.enum(['must', 'should']),
  summary: z.string(),
  spec: z.string().describe('The address of the section in the specification.'),
  count: z.int(),
  examples: z.array(z.string()),
  isAccepted: z.boolean().optional().describe('By --skip, so that it does not count against the verdict.'),
});

// A field that is optional here is missing from reports of earlier releases.

const faultSchema = z.object({
  fault: z.string(),
  count: z.int(),
  outcome: z
    .enum(['passed', 'failed', 'accepted', 'unknown'])
    .describe('Unknown if the wire does not show it.'),
  reaction: z.string(),
});

const names = z.array(z.string());

const clientSchema = z.object({
  number: z.int(),
  name: z.string().optional(),
  version: z.string().optional(),
  transport: z.enum(['stdio', 'http', 'sse']),
  revision: z.string().optional(),
  refusal: z.string().optional().describe('Why no revision was agreed.'),
  declared: z.array(z.string()),
  used: z.array(z.string()),
  declaredButUnused: z.array(z.string()),
  methods: z.record(z.string(), z.int()),
  findings: z.array(findingSchema),
  rules: z.object({ passed: names, failed: names, notExercised: names }).optional(),
  faults: z.array(faultSchema).optional().describe('Those that hit this client.'),
});

export const reportSchema = z.object({
  version: z.int(),
  verdict: z
    .enum(['passed', 'failed', 'incomplete'])
    .optional()
    .describe('Incomplete if no client agreed on a revision, or something was left unfinished.'),
  findingCount: z.int().describe('Of all clients, the omitted ones included.'),
  omittedClients: z.int(),
  unfinished: z.array(z.string()).optional().describe('Refused clients, and requests left open.'),
  clients: z.array(clientSchema),
  notice: z.string().optional(),
});

export type Finding = z.infer<typeof findingSchema>;
export type FaultReport = z.infer<typeof faultSchema>;
export type ClientReport = z.infer<typeof clientSchema>;

export type Outcome = 'passed' | 'failed' | 'incomplete' | 'accepted' | 'not-exercised';

export const NOT_REACHED = 'The client did not get this far.';

export const titleOf = ({ name, version }: Pick<ClientReport, 'name' | 'version'>): string =>
  `${name ?? 'An unnamed client'} ${version ?? ''}`.trim();

/** A step is `incomplete` when it is handed out, and gets a second event when it ends. */
export interface CheckEvent {
  /** Missing for what concerns the client's process. */
  check?: string;
  client?: string;
  revision?: string | undefined;
  step: string;
  outcome: Outcome;
  detail: string;
}

/** A step or a rule on the scorecard. */
export interface Row {
  group: 'feature' | 'fault' | 'rule';
  name: string;
  outcome: Outcome;
  detail: string;
  spec?: string;
}

/** The fields beyond the schema are only in the report on every client. */
export type Report = z.infer<typeof reportSchema> & {
  faultsNotExercised?: string[];
  scorecard?: Row[];
  events?: CheckEvent[];
};

const NOTICE = '[Partial result: --report FILE and GET /report have it all.]';

/** Leaves out clients until the report fits: first those without findings, and among equals the oldest. */
export function fitReport(report: Report, budget: Budget): Promise<{ structuredContent: Report }> {
  const byWorth = report.clients
    .toReversed()
    .sort((a, b) => Math.sign(b.findings.length) - Math.sign(a.findings.length));
  // The room shrinks only when not even one client fits.
  return fitResult(budget, (room) =>
    paginate(room.limit < budget.limit ? [] : byWorth, {
      budget,
      render({ items }) {
        const clients = items.sort((a, b) => a.number - b.number);
        const omittedClients = report.omittedClients + byWorth.length - clients.length;
        return {
          structuredContent:
            items.length < byWorth.length ? { ...report, omittedClients, clients, notice: NOTICE } : report,
        };
      },
    }),
  );
}
