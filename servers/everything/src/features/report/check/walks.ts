import { type CallContext, excerpt, UsageError, UserError } from '@plumbline-mcp/kit';
import { Chance } from '../../../domain/chance.ts';
import { Recent } from '../../../domain/recent.ts';
import type { Conversation } from '../conversation.ts';
import type { Conversations } from '../conversations.ts';
import type { Report } from '../format.ts';
import { RULE_NAMES } from '../rules.ts';
import { scorecardText, withScorecard } from '../scorecard.ts';
import type { WatchedWire } from '../wire.ts';
import { type ClientUnderTest, withCode } from './step.ts';
import { type Answer, STEP_NAMES, Walk } from './walk.ts';

const MAX_WALKS = 50;

interface WalksOptions {
  seed: number | undefined;
  skip: string[];
  /** Under the check command there is one walk, which a client takes up again when it starts anew. */
  isCommand: boolean;
}

/** The checks that clients of this process have begun. */
export class Walks {
  latest: Walk;
  readonly #isCommand: boolean;
  readonly #conversations: Conversations;
  readonly #walks = new Recent<string, Walk>(MAX_WALKS);
  readonly #chance: Chance;
  readonly #skipped: Set<string>;

  constructor({ plan, conversations }: WatchedWire, { seed, skip, isCommand }: WalksOptions) {
    this.#isCommand = isCommand;
    this.#conversations = conversations;
    this.#chance = new Chance(seed);
    this.#skipped = readSkipped(skip);
    this.latest = this.#start();
    plan.chooser = (request, stage, client) =>
      this.#walks
        .values()
        .map((walk) => walk.faultFor(request, stage, client as Conversation | undefined))
        .find(Boolean);
  }

  /** What next-check-step does. */
  async next(answer: Answer, taker: Omit<ClientUnderTest, 'canReconnect'>) {
    if (answer.step === undefined && !this.#isCommand && this.latest.hasBegun) this.latest = this.#start();
    const walk = answer.step === undefined ? this.latest : this.#walkOf(answer.step);
    const canReconnect = this.#isCommand || taker.client.transport !== 'stdio';
    const step = await walk.next(answer, { ...taker, canReconnect });
    if (step) return { done: false, ...step };
    const report = this.score(this.#conversations.report([...walk.clients]), walk);
    return { done: true, verdict: report.verdict, scorecard: scorecardText(report) };
  }

  /** What run-check-step does. */
  run(token: string, ctx: CallContext) {
    const turn = this.#walkOf(token).turnOf(token);
    if (!turn) throw new UserError('That step is over. Call next-check-step with it to get the open one.');
    return turn.step.run?.(turn, ctx) ?? withCode(turn);
  }

  score(report: Report, walk = this.latest): Report {
    if (!walk.hasBegun && !this.#isCommand) return report;
    return withScorecard(report, walk.rows(), walk.isFinished && !walk.hasGaps, this.#skipped);
  }

  #walkOf(token: string): Walk {
    const walk = this.#walks.get(token.replace(/\..*/s, ''));
    if (walk) return walk;
    throw new UserError(
      `No check has the step "${excerpt(token)}". Call next-check-step without arguments to begin.`,
    );
  }

  #start(): Walk {
    const walk = new Walk(this.#chance.uuid().slice(0, 8), this.#skipped);
    this.#walks.set(walk.id, walk);
    return walk;
  }
}

function readSkipped(lists: string[]): Set<string> {
  const names = lists.flatMap((list) => list.split(',').map((name) => name.trim()));
  const known = [...STEP_NAMES, ...RULE_NAMES];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return new Set(names);
  throw new UsageError(`--skip takes names from the scorecard, such as crash, not "${excerpt(unknown)}".`);
}
