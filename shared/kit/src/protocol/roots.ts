// https://modelcontextprotocol.io/specification/2026-07-28/client/roots
import type { ListRootsResult, Root } from '@modelcontextprotocol/server';
import type { Log } from '../common/log.ts';

/** How long calls wait for a client's roots before they go on as if it had none. */
const ROOTS_DEADLINE_MS = 5000;

/** What one client last said that its roots are. */
export class ClientRoots {
  #known: readonly Root[] | undefined;
  /** Settles at the answer or the deadline. Undefined while nobody has asked since the last change. */
  #asked: Promise<void> | undefined;
  readonly #onChange: () => void;
  readonly #log: Log;

  constructor(onChange: () => void, log: Log) {
    this.#onChange = onChange;
    this.#log = log;
  }

  get known(): readonly Root[] | undefined {
    return this.#known;
  }

  /** For 2025 clients, which are asked once and then announce changes. */
  async current(ask: () => Promise<ListRootsResult>): Promise<readonly Root[] | undefined> {
    let asked: Promise<void>;
    do {
      this.#asked ??= this.#ask(ask);
      asked = this.#asked;
      await asked;
    } while (asked !== this.#asked);
    return this.#known;
  }

  /** The old roots stop counting at once, whatever the client goes on to answer. */
  withdraw(): void {
    this.#known = undefined;
    this.#asked = undefined;
    this.#onChange();
  }

  /** For 2026 clients, which answer anew with each call. */
  remember(roots: readonly Root[]): readonly Root[] {
    if (this.#known && JSON.stringify(roots) === JSON.stringify(this.#known)) return this.#known;
    this.#known = roots;
    this.#onChange();
    return roots;
  }

  #ask(ask: () => Promise<ListRootsResult>): Promise<void> {
    const asked = new Promise<void>((resolve) => {
      let isLate = false;
      const giveUp = (reason: string): void => {
        if (!isLate) this.#log('warning', 'going on without roots from the client', { reason });
        isLate = true;
        resolve();
      };
      const timer = setTimeout(giveUp, ROOTS_DEADLINE_MS, `no answer in ${ROOTS_DEADLINE_MS / 1000} s`);
      const accept = ({ roots }: ListRootsResult): void => {
        if (this.#asked === asked && isLate) this.remember(roots);
        else if (this.#asked === asked) this.#known = roots;
        resolve();
      };
      ask()
        .then(accept, () => giveUp('roots/list failed'))
        .finally(() => clearTimeout(timer));
    });
    return asked;
  }
}
