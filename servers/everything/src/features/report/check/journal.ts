import type { CheckEvent } from '../format.ts';

/** All that has happened in this process's checks. It is only added to, so no client can erase another's failure. */
export class Journal {
  readonly #events: CheckEvent[] = [];

  get events(): readonly CheckEvent[] {
    return this.#events;
  }

  add(event: CheckEvent): void {
    this.#events.push(Object.freeze(event));
  }
}
