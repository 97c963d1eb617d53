import { UserError } from '@plumbline-mcp/kit';
import { digest, fieldsOf, type Request } from '../../../domain/messages.ts';
import { type Fault, type Stage, stageOf } from '../../faults/catalogue.ts';
import type { Conversation } from '../conversation.ts';
import { type Outcome, titleOf } from '../format.ts';
import type { RuleName } from '../rules.ts';
import { Issuer } from './issuer.ts';
import type { Journal } from './journal.ts';
import {
  type Answer,
  type Attempt,
  type ClientUnderTest,
  failed,
  incomplete,
  type Judgement,
  judgeSent,
  judgeUnsent,
  notExercised,
  type Step,
} from './step.ts';
import { STEPS } from './steps.ts';

const TIMEOUT_MS = 10_000;
const ABANDONED_MS = 120_000;
const MAX_CONNECTIONS = 200;

/** The step that a client has been told to take. */
interface Turn extends Attempt {
  step: Step;
  /** Names the step in the client's calls. */
  token: string;
  request: ReturnType<NonNullable<Step['request']>>;
  client: Conversation;
  ending: AbortController;
  beganAt: number;
  isFaultSpent?: boolean;
}

export type Taker = Omit<ClientUnderTest, 'features' | 'hasPassed'>;

/** One client's way through the steps, across as many connections as it needs. Each step ends once, in the journal. */
export class Walk {
  readonly id: string;
  readonly clients = new Set<Conversation>();
  readonly issuer = new Issuer();
  /** Grows as long as the client gets on. */
  progress = 0;
  /** Steps that the client came back from. */
  answers = 0;
  isFinished = false;
  readonly #journal: Journal;
  readonly #skipped: ReadonlySet<string>;
  readonly #ahead = [...STEPS];
  readonly #features = new Set<string>();
  #turn: Turn | undefined;
  /** The fault that came just before this turn. It may have put the client out of step. */
  #lastFault: string | undefined;

  constructor(id: string, journal: Journal, skipped: ReadonlySet<string>) {
    this.id = id;
    this.#journal = journal;
    this.#skipped = skipped;
  }

  get hasBegun(): boolean {
    return this.clients.size > 0;
  }

  /** Whether all that has happened is that `client` asked for the first step. */
  isAtStart(client: Conversation): boolean {
    return this.progress <= 1 && this.clients.has(client);
  }

  get needsToken(): boolean {
    return this.#turn?.step.scopes !== undefined;
  }

  /** Judges the answer, and returns the next step, or undefined after the last. An answer out of turn changes nothing. */
  async next(answer: Answer, taker: Taker) {
    const { step: token, result = '', error = '', features = [] } = answer;
    const isStartingOver = token === undefined && !this.isAtStart(taker.client);
    this.#admit(taker.client);
    for (const feature of features) this.#features.add(feature);
    const turn = this.#turn;
    if (turn && token === turn.token) {
      await turn.step.settle?.(turn);
      if (!this.#turn && !this.isFinished) throw new UserError('The check has given this client up.');
      const evidence = {
        ...{ ...turn, result, error },
        hasReconnected: taker.client !== turn.client,
        outcomeOf: (rule: RuleName) => this.#outcomeOf(rule),
      };
      if (turn === this.#turn) {
        this.answers++;
        this.#end(turn, (turn.requests > 0 ? judgeSent : judgeUnsent)(turn.step, evidence));
      }
    } else if (isStartingOver) this.interrupt('started over');

    this.#turn ??= this.#begin(taker);
    this.isFinished = !this.#turn;
    if (!this.#turn) return void this.issuer.close();
    const { step, request } = this.#turn;
    return { step: this.#turn.token, name: step.name, ...request, timeoutMs: step.timeoutMs ?? TIMEOUT_MS };
  }

  /** The open step, if `token` names it. */
  turnOf(token: string): (Attempt & { step: Step }) | undefined {
    return this.#turn?.token === token ? this.#turn : undefined;
  }

  /** Hears every request to the server, and returns the open step if the request is for that. */
  hear(request: Request, client: Conversation | undefined): Turn | undefined {
    const turn = this.#turn;
    if (!turn || !client || !isFor(turn, request, client)) return undefined;
    this.#admit(client);
    if (turn.requests++ === 0) this.progress++;
    return turn;
  }

  faultFor(request: Request, stage: Stage, client: Conversation | undefined): Fault | undefined {
    const turn = this.hear(request, client);
    const fault = turn?.step.fault;
    if (!fault || stageOf(fault.name) !== stage || turn.isFaultSpent) return undefined;
    // A loop lasts until it has been judged, and then lets the client go.
    turn.isFaultSpent = fault.name !== 'cursor-loop' || this.#outcomeOf('cursor-loop-followed') === 'failed';
    return { ...fault, stage };
  }

  /** Fails the open step, and says whether there was one. `how` is what the client did, such as `exited with status 1`. */
  interrupt(how: string): boolean {
    const turn = this.#turn;
    if (!turn) return false;
    const cause = this.#lastFault ? ` The fault ${this.#lastFault}, just before, may be the cause.` : '';
    const when = turn.requests > 0 ? '.' : ` before it sent ${turn.request.method}.${cause}`;
    this.#end(turn, failed(`The client ${how}${when}`));
    return true;
  }

  #admit(client: Conversation): void {
    if (this.clients.has(client) || this.clients.size >= MAX_CONNECTIONS) return;
    // These are connections of one client, which need not show on each that it can page.
    for (const { finishedLists } of this.clients)
      for (const list of finishedLists) client.finishedLists.add(list);
    this.clients.add(client);
  }

  #begin(given: Taker): Turn | undefined {
    const { client } = given;
    const hasPassed = (name: string): boolean =>
      this.#journal.events.some(
        ({ check, step, outcome }) => check === this.id && step === name && outcome === 'passed',
      );
    const taker = { ...given, features: this.#features, hasPassed };
    for (let step = this.#ahead.shift(); step; step = this.#ahead.shift()) {
      const reason = this.#skipped.has(step.name) ? 'Left out by --skip.' : step.unless?.(taker);
      if (reason) {
        this.#record(step, client, notExercised(reason));
        continue;
      }
      const token = `${this.id}.${step.name}`;
      const code = `CODE${Buffer.from(digest(token), 'base64').readUInt32BE()}`;
      const call = { method: 'tools/call', params: { name: 'run-check-step', arguments: { step: token } } };
      const ending = new AbortController();
      const turn = {
        ...{ step, token, code, client, ending },
        request: step.request?.(code, client) ?? call,
        issuer: this.issuer,
        signal: ending.signal,
        requests: 0,
        beganAt: performance.now(),
      };
      this.progress++;
      this.#record(
        step,
        client,
        incomplete('The client was given this step, and has not come back from it.'),
      );
      this.issuer.forget();
      client.lastError = undefined;
      step.begin?.(taker, turn);
      return turn;
    }
    return undefined;
  }

  #end({ step, client, ending }: Turn, judgement: Judgement): void {
    this.#record(step, client, judgement);
    this.#lastFault = judgement.outcome === 'passed' ? step.fault?.name : undefined;
    this.#turn = undefined;
    this.progress++;
    ending.abort();
  }

  #record({ name }: Step, client: Conversation, judgement: Judgement): void {
    this.#journal.add({
      check: this.id,
      client: titleOf(client),
      revision: client.revision,
      step: name,
      ...judgement,
    });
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
