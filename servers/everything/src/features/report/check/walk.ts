import { digest, fieldsOf, type Request } from '../../../domain/messages.ts';
import { type Fault, type Stage, stageOf } from '../../faults/catalogue.ts';
import type { Conversation } from '../conversation.ts';
import type { Outcome, Row } from '../format.ts';
import type { RuleName } from '../rules.ts';
import { FAULT_STEPS } from './fault-steps.ts';
import { FEATURE_STEPS } from './feature-steps.ts';
import {
  type Attempt,
  type ClientUnderTest,
  delivers,
  type Evidence,
  failed,
  type Judgement,
  notExercised,
  passed,
  type Step,
} from './step.ts';

const STEPS = [...FEATURE_STEPS, ...FAULT_STEPS];
const EXIT = 'exit';
export const STEP_NAMES = [...STEPS.map(({ name }) => name), EXIT];

const TIMEOUT_MS = 10_000;
const ABANDONED_MS = 120_000;
const MAX_CONNECTIONS = 200;

/** What the client got for a step. */
export interface Answer {
  step?: string | undefined;
  result?: string | undefined;
  error?: string | undefined;
}

/** The step that a client has been told to take. */
interface Turn extends Attempt {
  step: Step;
  /** Names the step in the client's calls. */
  token: string;
  request: ReturnType<NonNullable<Step['request']>>;
  client: Conversation;
  beganAt: number;
  isFaultSpent?: boolean;
}

/** One client's way through the steps, across as many connections as it needs. */
export class Walk {
  readonly id: string;
  readonly clients = new Set<Conversation>();
  /** Steps for which a request came. */
  stepsTaken = 0;
  isFinished = false;
  /** Whether the client left out a plain tool call, which any client can make. */
  hasGaps = false;
  readonly #skipped: ReadonlySet<string>;
  readonly #judgements = new Map<Step, Judgement>();
  #exit: Row | undefined;
  #turn: Turn | undefined;
  /** The fault that came just before this turn. It may have put the client out of step. */
  #suspect: Step | undefined;

  constructor(id: string, skipped: ReadonlySet<string>) {
    this.id = id;
    this.#skipped = skipped;
  }

  get hasBegun(): boolean {
    return this.clients.size > 0;
  }

  /** Grows as long as the client gets on. */
  get progress(): number {
    return this.clients.size && 1 + this.stepsTaken + this.#judgements.size;
  }

  /** Judges the answer, and returns the next step, or undefined after the last. An answer out of turn changes nothing. */
  async next({ step: token, result = '', error = '' }: Answer, taker: ClientUnderTest) {
    this.#admit(taker.client);
    const turn = this.#turn;
    if (turn && token === turn.token) {
      await turn.step.settle?.(turn);
      const hasReconnected = taker.client !== turn.client;
      if (turn === this.#turn)
        this.#end(turn, this.#judge({ ...this.#evidenceOf(turn), result, error, hasReconnected }, turn.step));
    } else if (token === undefined && turn?.requests) this.interrupt('started over', true);

    this.#turn ??= this.#begin(taker);
    this.isFinished = !this.#turn;
    if (!this.#turn) return undefined;
    const { step, request } = this.#turn;
    return { step: this.#turn.token, name: step.name, ...request, timeoutMs: step.timeoutMs ?? TIMEOUT_MS };
  }

  /** The open step, if `token` names it. */
  turnOf(token: string): (Attempt & { step: Step }) | undefined {
    return this.#turn?.token === token ? this.#turn : undefined;
  }

  /** Hears every request to the server, and returns the open step's fault if the request is for that step. */
  faultFor(request: Request, stage: Stage, client: Conversation | undefined): Fault | undefined {
    const turn = this.#turn;
    if (!turn || !client || !isFor(turn, request, client)) return undefined;
    this.#admit(client);
    if (turn.requests++ === 0) this.stepsTaken++;
    const { fault } = turn.step;
    if (!fault || stageOf(fault.name) !== stage || turn.isFaultSpent) return undefined;
    // A loop lasts until it has been judged, and then lets the client go.
    turn.isFaultSpent = fault.name !== 'cursor-loop' || this.#outcomeOf('cursor-loop-followed') === 'failed';
    return { ...fault, stage };
  }

  /** The client did not come back from a step. `how` is what it did instead, such as `exited with status 1`. */
  interrupt(how: string, hasExited: boolean): void {
    const turn = this.#turn;
    if (!turn) return;
    if (turn.requests > 0) {
      const allowed = hasExited ? turn.step.ifExited?.(this.#evidenceOf(turn)) : undefined;
      this.#end(turn, allowed ?? failed(`The client ${how}.`));
    } else if (this.#suspect) {
      this.#judgements.set(this.#suspect, failed(`Just after this step, the client ${how}.`));
      this.#turn = undefined;
    } else {
      this.hasGaps ||= !turn.step.request;
      this.#end(turn, notExercised(`The client ${how} before it sent ${turn.request.method}.`));
    }
    this.#suspect = undefined;
  }

  /** The client's process ended after the last step: cleanly, or as `how` says. */
  exited(how: string | undefined): void {
    const judgement = how
      ? failed(`After the last step, the client ${how}.`)
      : passed('It exited with status 0.');
    if (!this.#skipped.has(EXIT)) this.#exit = { group: 'feature', name: EXIT, ...judgement };
  }

  rows(): Row[] {
    const rows = STEPS.map(
      (step): Row => ({
        group: FAULT_STEPS.includes(step) ? 'fault' : 'feature',
        name: step.name,
        ...(this.#judgements.get(step) ?? notExercised('The client did not get this far.')),
      }),
    );
    return this.#exit ? [...rows, this.#exit] : rows;
  }

  #admit(client: Conversation): void {
    if (this.clients.has(client) || this.clients.size >= MAX_CONNECTIONS) return;
    // These are connections of one client, which need not show on each that it can page.
    for (const { finishedLists } of this.clients)
      for (const list of finishedLists) client.finishedLists.add(list);
    this.clients.add(client);
  }

  #begin(taker: ClientUnderTest): Turn | undefined {
    for (const step of STEPS) {
      if (this.#judgements.has(step)) continue;
      const reason = this.#skipped.has(step.name) ? 'Left out by --skip.' : step.unless?.(taker);
      if (reason) {
        this.#judgements.set(step, notExercised(reason));
        continue;
      }
      const token = `${this.id}.${step.name}`;
      const code = `CODE${Buffer.from(digest(token), 'base64').readUInt32BE()}`;
      const call = { method: 'tools/call', params: { name: 'run-check-step', arguments: { step: token } } };
      step.begin?.(taker);
      return {
        step,
        token,
        code,
        request: step.request?.(code) ?? call,
        client: taker.client,
        requests: 0,
        beganAt: performance.now(),
      };
    }
    return undefined;
  }

  #judge(evidence: Evidence, step: Step): Judgement {
    if (evidence.requests > 0)
      return evidence.excuse ? notExercised(evidence.excuse) : (step.judge ?? delivers)(evidence);
    this.hasGaps ||= !step.request;
    return notExercised('The client did not send the request.');
  }

  #end(turn: Turn, judgement: Judgement): void {
    this.#judgements.set(turn.step, judgement);
    this.#suspect = turn.step.fault && judgement.outcome === 'passed' ? turn.step : undefined;
    this.#turn = undefined;
  }

  #evidenceOf(turn: Turn): Evidence {
    return {
      ...turn,
      result: '',
      error: '',
      hasReconnected: false,
      outcomeOf: (rule) => this.#outcomeOf(rule),
    };
  }

  #outcomeOf(rule: RuleName): Outcome {
    const outcomes = [...this.clients].map((client) => client.tally().outcomeOf(rule));
    return (['failed', 'passed'] as const).find((outcome) => outcomes.includes(outcome)) ?? 'not-exercised';
  }
}

function isFor(turn: Turn, { method, params }: Request, { name }: Conversation): boolean {
  if (method !== turn.request.method || params.name !== turn.request.params.name) return false;
  if (!turn.step.request) return fieldsOf(params.arguments).step === turn.token;
  // Only the client's name ties this request to the step, so a walk that was abandoned must let go.
  return name === turn.client.name && performance.now() - turn.beganAt < ABANDONED_MS;
}
