// What a step of the check is, and the judgements that steps share.
import type { ContentBlock, InputRequiredResult } from '@modelcontextprotocol/server';
import { type CallContext, textBlock } from '@plumbline-mcp/kit';
import { type Fields, tryParse } from '../../../domain/messages.ts';
import type { Peer } from '../../../protocol/peer.ts';
import type { Fault } from '../../faults/catalogue.ts';
import type { Conversation } from '../conversation.ts';
import type { Outcome, Row } from '../format.ts';
import type { RuleName } from '../rules.ts';
import type { Issuer } from './issuer.ts';
import type { StepName } from './step-sections.ts';
import { quoted, SAYS_ERROR, SAYS_LACKING, SAYS_REFUSED } from './wording.ts';

const USER_REJECTED = -1;

/** What the client got for a step. */
export interface Answer {
  step?: string | undefined;
  result?: string | undefined;
  error?: string | undefined;
  features?: string[] | undefined;
}

/** The client that is about to take a step. */
export interface ClientUnderTest {
  client: Conversation;
  peer: Peer;
  /** Whether the check outlasts the end of the connection. On stdio it does only behind the relay. */
  canReconnect: boolean;
  /** Whether `--client` has taken the output schemas out of the tool list. */
  isTextOnly: boolean;
  /** Whether the client can reach an issuer on loopback, and the server takes no token of its own. */
  canAuthorize: boolean;
  /** What it says that it can do, for which the protocol has no capability. */
  features: ReadonlySet<string>;
  hasPassed(step: StepName): boolean;
}

/** One step while it is being taken. */
export interface Attempt {
  /** A text that the client can know only from the step's result. */
  readonly code: string;
  readonly client: Conversation;
  readonly issuer: Issuer;
  /** Aborted when the step ends. */
  readonly signal: AbortSignal;
  /** How many requests for the step have come. */
  requests: number;
  /** Why the step turned out to test nothing. */
  excuse?: string | undefined;
  isCancelled?: boolean;
}

/** What the client says that it got, with what the server saw. */
export interface Evidence extends Attempt {
  result: string;
  error: string;
  hasReconnected: boolean;
  outcomeOf(rule: RuleName): Outcome;
}

export interface StepResult {
  content: ContentBlock[];
  structuredContent: { code: string; isValid: boolean };
  isError?: boolean;
  _meta?: Fields;
}

export type Judgement = Pick<Row, 'outcome' | 'detail'>;

export interface Step {
  name: StepName;
  /** The rule that the step tests. If the client breaks that, it fails the step too. */
  rule?: RuleName;
  /** Why the step does not apply to this client. */
  unless?(taker: ClientUnderTest): string | false;
  /** What the client is to send, where that is not a call of run-check-step. A client may leave these out. */
  request?(code: string, client: Conversation): { method: string; params: Fields };
  /** What run-check-step does, where that is more than returning the code. */
  run?(attempt: Attempt, ctx: CallContext, peer: Peer): Promise<StepResult | InputRequiredResult>;
  fault?: Omit<Fault, 'stage'>;
  /** What the request's access token must allow. */
  scopes?: string[];
  timeoutMs?: number;
  /** Runs when the client is told of the step. */
  begin?(taker: ClientUnderTest, attempt: Attempt): void;
  /** Waits for what the client may still have on its way when it reports. */
  settle?(attempt: Attempt): Promise<void>;
  /** The default passes a result that has the code. */
  judge?(evidence: Evidence): Judgement;
}

export const passed = (detail: string): Judgement => ({ outcome: 'passed', detail });
export const failed = (detail: string): Judgement => ({ outcome: 'failed', detail });
export const notExercised = (detail: string): Judgement => ({ outcome: 'not-exercised', detail });

export const incomplete = (detail: string): Judgement => ({ outcome: 'incomplete', detail });

/** The code is in both forms, since a host may show only one. The tick has several bytes, for `split` to cut. */
export const withCode = ({ code }: Attempt): StepResult => ({
  content: [textBlock(`✓ ${code}`)],
  structuredContent: { code, isValid: true },
});

/** The error that the client reported. A model may give its host's complaint as the result, in place of JSON. */
export const complaintIn = ({ code, result, error }: Evidence): string =>
  error ||
  (result.includes(code) || tryParse(result) !== undefined || !SAYS_ERROR.test(result) ? '' : result);

export function delivers({ code, result, error }: Evidence, expected = code): Judgement {
  if (/\ufffd|\\ufffd/i.test(result))
    return failed(`A character of the result was garbled: ${quoted(result)}`);
  if (result.includes(expected)) return passed('It got the result.');
  if (error) return failed(`It lost the result: ${quoted(error)}`);
  return failed(
    result ? `It reported another result: ${quoted(result)}` : 'It reported neither a result nor an error.',
  );
}

/** For a list of tools. A host lists them by itself, so its model has nothing to report. */
export function listsTools({ result, error }: Evidence): Judgement {
  if (error) return failed(`It could not list the tools: ${quoted(error)}`);
  return !result || /next-check-step|input_?schema/i.test(result)
    ? passed('It took the list.')
    : failed(`It reported another result: ${quoted(result)}`);
}

/** For a question to the client, which its user may refuse. */
export function answers(evidence: Evidence): Judgement {
  const { lastError } = evidence.client;
  const complaint = String(lastError?.message ?? (evidence.error || evidence.result));
  if (evidence.result.includes(evidence.code)) return delivers(evidence);
  if (lastError?.code === USER_REJECTED || SAYS_REFUSED.test(complaint))
    return notExercised(`The client's user refused: ${quoted(complaint)}`);
  return lastError
    ? failed(`It answered with the error ${Number(lastError.code)}: ${quoted(complaint)}`)
    : delivers(evidence);
}

export function judgeSent({ judge = delivers }: Step, evidence: Evidence): Judgement {
  const judgement = judge(evidence);
  return judgement.outcome === 'passed' && evidence.excuse ? notExercised(evidence.excuse) : judgement;
}

/** The client came back from a step without having sent its request. Any client can call run-check-step. */
export function judgeUnsent({ request }: Step, { code, client, result, error }: Evidence): Judgement {
  const said = error || result;
  if (request && (!said || SAYS_LACKING.test(said))) return notExercised('The client lacks this request.');
  if (error) return failed(`It failed before it sent the request: ${quoted(error)}`);
  if (!request) return incomplete('The client did not send the request.');
  return request(code, client).method === 'tools/list'
    ? notExercised('The client answered from the list that it had.')
    : failed(`It sent no request, but reported the result ${quoted(result)}`);
}

/** For a fault after which a client may as well give up the call, so long as it says so and goes on. */
export function survives(evidence: Evidence): Judgement {
  const complaint = complaintIn(evidence);
  if (!complaint) return delivers(evidence);
  const then = evidence.hasReconnected ? 'connected again' : 'went on';
  return passed(`It failed the call and ${then}: ${quoted(complaint)}`);
}
