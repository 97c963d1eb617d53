import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { type CallContext, excerpt, UserError } from '@plumbline-mcp/kit';
import { refusal } from '@plumbline-mcp/kit/extend';
import { Chance } from '../../../domain/chance.ts';
import type { Peer } from '../../../protocol/peer.ts';
import type { HttpCall } from '../../../wire/tap.ts';
import type { Conversation } from '../conversation.ts';
import type { Conversations } from '../conversations.ts';
import type { Report } from '../format.ts';
import { scorecardText } from '../scorecard.ts';
import type { WatchedWire } from '../wire.ts';
import { Journal } from './journal.ts';
import { score } from './score.ts';
import { type Answer, withCode } from './step.ts';
import { type Taker, Walk } from './walk.ts';

const MAX_WALKS = 1000;

interface WalksOptions {
  seed: number | undefined;
  skipped: ReadonlySet<string>;
  /** What the check command does, if this is it. A client that starts anew then takes its walk up again. */
  command: 'runs' | 'waits' | undefined;
  canAuthorize: boolean;
}

/** The checks that clients of this process have begun. */
export class Walks {
  readonly journal = new Journal();
  latest: Walk;
  readonly #options: WalksOptions;
  readonly #conversations: Conversations;
  readonly #walks = new Map<string, Walk>();
  readonly #chance: Chance;

  constructor({ plan, conversations }: WatchedWire, options: WalksOptions) {
    this.#options = options;
    this.#conversations = conversations;
    this.#chance = new Chance(options.seed);
    this.latest = this.#start();
    plan.chooser = (request, stage, client) =>
      this.#all
        .map((walk) => walk.faultFor(request, stage, client as Conversation | undefined))
        .find(Boolean);
  }

  get #all(): Walk[] {
    return [...this.#walks.values()];
  }

  /** What next-check-step does. */
  async next(answer: Answer, taker: Omit<Taker, 'canReconnect' | 'canAuthorize'>) {
    const { command, canAuthorize, skipped } = this.#options;
    if (answer.step === undefined && this.#isNewcomer(taker.client)) this.latest = this.#start();
    const walk = answer.step === undefined ? this.latest : this.#walkOf(answer.step);
    const canReconnect = command !== undefined || taker.client.transport !== 'stdio';
    const step = await walk.next(answer, { ...taker, canReconnect, canAuthorize });
    if (step) return { done: false, ...step };
    const own = this.journal.events.filter(({ check }) => check === walk.id);
    const report = score(this.#conversations.report([...walk.clients]), own, skipped);
    return { done: true, verdict: report.verdict, scorecard: scorecardText(report) };
  }

  /** What run-check-step does. */
  run(token: string, ctx: CallContext, peer: Peer) {
    const turn = this.#walkOf(token).turnOf(token);
    if (!turn) throw new UserError('That step is over. Call next-check-step with it to get the open one.');
    return turn.step.run?.(turn, ctx, peer) ?? withCode(turn);
  }

  /** Refuses the request of a step that needs a token, unless it has that. */
  async challenge({ request, client, exchange }: HttpCall): Promise<Response | undefined> {
    if (!request) return undefined;
    const guarded = this.#all.filter(({ needsToken }) => needsToken);
    const turn = guarded.map((walk) => walk.hear(request, client as Conversation)).find(Boolean);
    if (!turn?.step.scopes) return undefined;
    const { host, authorization } = exchange.outgoing.req.headers;
    const refused = await turn.issuer.challenge(`http://${host}/mcp`, authorization, turn.step.scopes);
    if (!refused) return undefined;
    const message = `This step needs an access token with the scope ${turn.step.scopes.join(' ')}.`;
    const headers = { 'www-authenticate': refused.header };
    return refusal(refused.status, ProtocolErrorCode.InvalidRequest, message, headers, exchange.body);
  }

  /** There only while a step needs a token, so that no other client takes the server for a protected one. */
  resourceMetadata({ searchParams }: URL): Response | undefined {
    for (const { needsToken, issuer } of this.#all.toReversed()) {
      const metadata = needsToken && issuer.resourceMetadata(searchParams.get('issuer'));
      if (metadata) return Response.json(metadata);
    }
    return undefined;
  }

  /** The report with the scorecard of every check so far. */
  score(report: Report): Report {
    const events = [...this.journal.events];
    if (events.length === 0 && !this.#options.command) return report;
    return { ...score(report, events, this.#options.skipped), events };
  }

  #isNewcomer(client: Conversation): boolean {
    const { latest } = this;
    const { command } = this.#options;
    if (!latest.hasBegun || latest.isAtStart(client) || command === 'runs') return false;
    return !command || ![...latest.clients].some(({ name }) => name === client.name);
  }

  #walkOf(token: string): Walk {
    const walk = this.#walks.get(token.replace(/\..*/s, ''));
    if (walk) return walk;
    throw new UserError(
      `No check has the step "${excerpt(token)}". Call next-check-step without arguments to begin.`,
    );
  }

  #start(): Walk {
    if (this.#walks.size >= MAX_WALKS)
      throw new UserError(`This server has held ${MAX_WALKS} checks, and forgets none. Start it again.`);
    const walk = new Walk(this.#chance.uuid().slice(0, 8), this.journal, this.#options.skipped);
    this.#walks.set(walk.id, walk);
    return walk;
  }
}
