// https://modelcontextprotocol.io/specification/2026-07-28/client/roots
import type { ListRootsResult, Root } from '@modelcontextprotocol/server';
import type { Log } from '../common/log.ts';

/** How long calls wait for a client's roots before they go on as if it had none. */
const DEADLINE_MS = 5000;

type Roots = readonly Root[];

/** Keeps what one client last said that its roots are. */
export function trackRoots(onChange: () => void, log: Log) {
  let known: Roots | undefined;
  /** Settles at the answer or the deadline. Undefined while nobody has asked since the last change. */
  let asked: Promise<void> | undefined;

  /** For 2026 clients, which answer anew with each call, and for an answer that comes late. */
  function remember(roots: Roots): Roots {
    if (known && JSON.stringify(roots) === JSON.stringify(known)) return known;
    known = roots;
    onChange();
    return roots;
  }

  function waitFor(answer: Promise<ListRootsResult>): Promise<void> {
    const waiting = new Promise<void>((resolve) => {
      let isLate = false;
      const giveUp = (reason: string): void => {
        if (!isLate) log('warning', 'going on without roots from the client', { reason });
        isLate = true;
        resolve();
      };
      const timer = setTimeout(giveUp, DEADLINE_MS, `no answer in ${DEADLINE_MS / 1000} s`);
      const accept = ({ roots }: ListRootsResult): void => {
        if (asked === waiting) known = isLate ? remember(roots) : roots;
        resolve();
      };
      answer.then(accept, () => giveUp('roots/list failed')).finally(() => clearTimeout(timer));
    });
    return waiting;
  }

  /** For 2025 clients, which are asked once and then announce changes. A change during the wait asks again. */
  async function current(ask: () => Promise<ListRootsResult>): Promise<Roots | undefined> {
    asked ??= waitFor(ask());
    const waiting = asked;
    await waiting;
    return waiting === asked ? known : current(ask);
  }

  /** The old roots stop counting at once, whatever the client goes on to answer. */
  function withdraw(): void {
    [known, asked] = [undefined, undefined];
    onChange();
  }

  return { known: () => known, current, remember, withdraw };
}
