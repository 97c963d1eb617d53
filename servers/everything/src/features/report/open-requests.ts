import { type Fields, fieldsOf, type Request } from '../../domain/messages.ts';
import type { Check } from './notes.ts';

const MAX_OPEN = 1000;

/** The requests of the server that a client has yet to answer. */
export class OpenRequests implements Check {
  readonly #asked = new Map<unknown, { method: string; isExcused?: boolean }>();
  /** A 2026 client declines by not repeating its call, so these are open only until its next request. */
  #inLastResult: string[] = [];

  get methods(): string[] {
    return [...new Set([...[...this.#asked.values()].map(({ method }) => method), ...this.#inLastResult])];
  }

  serverRequest({ id, method }: Request): void {
    if (this.#asked.size < MAX_OPEN) this.#asked.set(id, { method });
  }

  answer({ id }: Fields): void {
    this.#asked.delete(id);
  }

  notification(method: string): void {
    if (method === 'notifications/cancelled')
      for (const asked of this.#asked.values()) asked.isExcused = true;
  }

  /** A question goes with the call that the client cancelled. One that merely timed out stays unanswered. */
  withdrawn(id: unknown): void {
    if (this.#asked.get(id)?.isExcused) this.#asked.delete(id);
  }

  request(): void {
    this.#inLastResult = [];
  }

  reply({ result }: Fields): void {
    const { resultType, inputRequests } = fieldsOf(result);
    if (resultType === 'input_required')
      this.#inLastResult = Object.values(fieldsOf(inputRequests)).map((asked) =>
        String(fieldsOf(asked).method),
      );
  }
}
