import { callOf, type Fields, type Id, type Request } from '../../domain/messages.ts';
import type { FaultName } from '../faults/catalogue.ts';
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

/** For a fault that was failed, which only a rule can do. */
export const ruleFor = (fault: string): string => String(STANDARDS[fault as FaultName]);

interface Hit {
  count: number;
  id: Id;
  call: string;
  reactions: Set<Reaction>;
}

/** The faults that hit one client, and what it did after each. */
export class Reactions implements Check {
  readonly #hits = new Map<FaultName, Hit>();
  /** The faults of the last request that was hit. What the client does next is put down to them. */
  #latest: Hit[] = [];

  fault(name: FaultName, request: Request): void {
    const { count = 0, reactions = new Set<Reaction>() } = this.#hits.get(name) ?? {};
    const hit = { count: count + 1, id: request.id, call: callOf(request), reactions };
    this.#hits.set(name, hit);
    this.#latest = [
      ...this.#latest.filter((other) => other.id === hit.id && other.reactions !== reactions),
      hit,
    ];
  }

  http({ headers }: HttpHead): void {
    if (headers['last-event-id']) this.#add('resumed the stream');
  }

  request(request: Request): void {
    for (const { call, reactions } of this.#latest) {
      if (request.params.cursor) reactions.add('followed the cursor');
      else reactions.add(call === callOf(request) ? 'sent the request again' : 'went on with other requests');
    }
  }

  notification(method: string, { requestId }: Fields): void {
    if (method !== 'notifications/cancelled') return;
    for (const { id, reactions } of this.#hits.values())
      if (id === requestId) reactions.add('cancelled the request');
  }

  reconnected(): void {
    this.#add('connected again');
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

  #add(reaction: Reaction): void {
    for (const { reactions } of this.#latest) reactions.add(reaction);
  }
}
