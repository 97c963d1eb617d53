import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { CallerLimits } from '../launch/http-settings.ts';
import { type Exchange, refusal } from '../transports/http-exchange.ts';

const MINUTE_MS = 60_000;

const tooMany = (message: string, seconds: number, body?: unknown): Response =>
  refusal(429, ProtocolErrorCode.InternalError, message, { 'retry-after': String(seconds) }, body);

/** Keeps one caller from crowding out the others. It counts for this process alone. */
export class Limiter {
  readonly #limits: CallerLimits;
  /** When each caller's allowance will be whole again. Past that time there is nothing to remember. */
  readonly #refilledAt = new Map<string, number>();
  readonly #open = new Map<string, number>();
  #sweptAt = 0;

  constructor(limits: CallerLimits) {
    this.#limits = limits;
  }

  /** A caller may spend a minute's allowance at once, and then gets it back evenly. */
  countRequest(caller: string): Response | undefined {
    const { requestsPerMinute } = this.#limits;
    if (requestsPerMinute === 0) return undefined;
    const now = performance.now();
    this.#sweep(now);
    const owed = Math.max((this.#refilledAt.get(caller) ?? 0) - now, 0) + MINUTE_MS / requestsPerMinute;
    if (owed > MINUTE_MS) {
      const seconds = Math.ceil((owed - MINUTE_MS) / 1000);
      return tooMany(`Over ${requestsPerMinute} requests a minute. Try again in ${seconds} s.`, seconds);
    }
    this.#refilledAt.set(caller, now + owed);
    return undefined;
  }

  /** Takes one of the caller's places until the exchange ends. Calls and streams have as many each. */
  hold(caller: string, kind: 'calls' | 'streams', { body, onEnd }: Exchange): Response | undefined {
    const { maxConcurrent } = this.#limits;
    if (maxConcurrent === 0) return undefined;
    const key = `${kind} ${caller}`;
    const open = this.#open.get(key) ?? 0;
    if (open >= maxConcurrent)
      return tooMany(`${maxConcurrent} ${kind} are open already. Let one end first.`, 1, body);
    this.#open.set(key, open + 1);
    onEnd(() => {
      const left = (this.#open.get(key) ?? 1) - 1;
      if (left > 0) this.#open.set(key, left);
      else this.#open.delete(key);
    });
    return undefined;
  }

  #sweep(now: number): void {
    if (now - this.#sweptAt < MINUTE_MS) return;
    this.#sweptAt = now;
    for (const [caller, refilledAt] of this.#refilledAt)
      if (refilledAt <= now) this.#refilledAt.delete(caller);
  }
}
