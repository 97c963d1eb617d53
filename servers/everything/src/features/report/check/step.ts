// What a step of the check is, and the judgements that steps share.
import type { ContentBlock, InputRequiredResult } from '@modelcontextprotocol/server';
import { type CallContext, excerpt, textBlock } from '@plumbline-mcp/kit';
import { type Fields, tryParse } from '../../../domain/messages.ts';
import type { Peer } from '../../../protocol/peer.ts';
import type { Fault } from '../../faults/catalogue.ts';
import type { Conversation } from '../conversation.ts';
import type { Outcome, Row } from '../format.ts';
import type { RuleName } from '../rules.ts';

/** The client that is about to take a step. */
export interface ClientUnderTest {
  client: Conversation;
  peer: Peer;
  /** Whether the check outlasts the end of the connection. On stdio it does only behind the relay. */
  canReconnect: boolean;
  /** Whether `--client` has taken the output schemas out of the tool list. */
  isTextOnly: boolean;
}

/** One step while it is being taken. */
export interface Attempt {
  /** A text that the client can know only from the step's result. */
  readonly code: string;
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
  name: string;
  /** Why the step does not apply to this client. */
  unless?(taker: ClientUnderTest): string | false;
  /** What the client is to send, where that is not a call of run-check-step. A client may leave these out. */
  request?(code: string): { method: string; params: Fields };
  /** What run-check-step does, where that is more than returning the code. */
  run?(attempt: Attempt, ctx: CallContext): Promise<StepResult | InputRequiredResult>;
  fault?: Omit<Fault, 'stage'>;
  timeoutMs?: number;
  /** Runs when the client is told of the step. */
  begin?(taker: ClientUnderTest): void;
  /** Waits for what the client may still have on its way when it reports. */
  settle?(attempt: Attempt): Promise<void>;
  /** The default passes a result that has the code. */
  judge?(evidence: Evidence): Judgement;
  /** For a step at which a client may rightly exit. */
  ifExited?(evidence: Evidence): Judgement;
}

export const passed = (detail: string): Judgement => ({ outcome: 'passed', detail });
export const failed = (detail: string): Judgement => ({ outcome: 'failed', detail });
export const notExercised = (detail: string): Judgement => ({ outcome: 'not-exercised', detail });

export const quoted = (text: string): string => `"${excerpt(text.replaceAll(/\s+/g, ' ').trim(), 160)}"`;

/** The code is in both forms, since a host may show only one. The tick has several bytes, for `split` to cut. */
export const withCode = ({ code }: Attempt): StepResult => ({
  content: [textBlock(`✓ ${code}`)],
  structuredContent: { code, isValid: true },
});

/** The error that the client reported. A model may give its host's complaint as the result, in place of JSON. */
export const complaintIn = ({ code, result, error }: Evidence): string =>
  error || (result.includes(code) || tryParse(result) !== undefined ? '' : result);

export function delivers({ code, result, error }: Evidence, expected = code): Judgement {
  if (/\ufffd|\\ufffd/i.test(result))
    return failed(`A character of the result was garbled: ${quoted(result)}`);
  if (result.includes(expected)) return passed('It got the result.');
  return failed(
    error ? `It lost the result: ${quoted(error)}` : `It reported another result: ${quoted(result)}`,
  );
}

/** For a fault after which a client may as well give up the call, so long as it says so and goes on. */
export function survives(evidence: Evidence): Judgement {
  const complaint = complaintIn(evidence);
  if (!complaint) return delivers(evidence);
  const then = evidence.hasReconnected ? 'connected again' : 'went on';
  return passed(`It failed the call and ${then}: ${quoted(complaint)}`);
}
