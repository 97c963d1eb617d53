import { callOf, type Fields, type Id, type Request } from '../domain/messages.ts';
import type { FaultName } from '../faults/catalogue.ts';
import { isLoopCursor } from '../faults/replies.ts';
import type { FaultReport } from './format.ts';
import type { Check, HttpHead } from './notes.ts';
import type { RuleName } from './rules.ts';
import type { Tally } from './tally.ts';

type Reaction =
  | 'cancelled the request'
  | 'resumed the stream'
  | 'sent the request again'
  | 'followed the cursor'
  | 'went on with other requests'
  | 'connected again';

const STAYED_USABLE: Reaction[] = ['sent the request again', 'went on with other requests'];

/** The rule that judges a fault, or the reactions that pass it. For the rest, only the client knows what it took. */
const STANDARDS: Partial<Record<FaultName, RuleName | Reaction[]>> = {
  'cursor-loop': 'cursor-loop-followed',
  'expired-session': 'session-not-renewed',
  'http-429': 'retried-too-early',
  'no-answer': ['cancelled the request'],
  'drop-stream': ['resumed the stream', 'connected again'],
  'http-500': STAYED_USABLE,
};

/** The faults that hit one client, and what it did after each. */
export class Reactions implements Check {
  readonly #hits = new Map<FaultName, { count: number; id: Id; call: string; reactions: Set<Reaction> }>();

  fault(name: FaultName, request: Request): void {
    const { count = 0, reactions = new Set<Reaction>() } = this.#hits.get(name) ?? {};
    this.#hits.set(name, { count: count + 1, id: request.id, call: callOf(request), reactions });
  }

  http({ headers }: HttpHead): void {
    if (headers['last-event-id']) this.#addToAll('resumed the stream');
  }

  request(request: Request): void {
    for (const { call, reactions } of this.#hits.values()) {
      if (isLoopCursor(request.params.cursor)) reactions.add('followed the cursor');
      else reactions.add(call === callOf(request) ? 'sent the request again' : 'went on with other requests');
    }
  }

  notification(method: string, { requestId }: Fields): void {
    if (method !== 'notifications/cancelled') return;
    for (const { id, reactions } of this.#hits.values())
      if (id === requestId) reactions.add('cancelled the request');
  }

  reconnected(): void {
    this.#addToAll('connected again');
  }

  report(tally: Tally): FaultReport[] {
    return [...this.#hits].map(([fault, { count, reactions }]) => {
      const standard = STANDARDS[fault] ?? [];
      const outcome =
        typeof standard === 'string'
          ? tally.outcomeOf(standard)
          : standard.some((reaction) => reactions.has(reaction)) && 'passed';
      return {
        fault,
        count,
        outcome: outcome === 'passed' || outcome === 'failed' ? outcome : 'unknown',
        reaction: `The client ${[...reactions].join(', then ') || 'sent no further request'}.`,
      };
    });
  }

  #addToAll(reaction: Reaction): void {
    for (const { reactions } of this.#hits.values()) reactions.add(reaction);
  }
}
