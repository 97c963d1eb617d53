import { excerpt, UserError } from '@plumbline-mcp/kit';
import { Chain, type Thought } from './chain.ts';
import { LIMITS } from './limits.ts';

/** A stdio client, an HTTP session, or a token's subject. A chain with no owner is open to anyone who knows its id. */
export type Owner = string | undefined;

interface Entry {
  chain: Chain;
  owner: Owner;
  usedAt: number;
}

/** The chains of all clients, within one set of limits. */
export class Chains {
  /** Least recently used first. */
  readonly #entries = new Map<string, Entry>();
  readonly #now: () => number;

  constructor(now: () => number) {
    this.#now = now;
  }

  /** Adds to a new chain for a new thought 1, else to the named chain, else to the owner's latest. */
  record(owner: Owner, chainId: string | undefined, thought: Thought): { chain: Chain; warnings: string[] } {
    const { thoughtNumber, isRevision, revisesThought, branchFromThought } = thought;
    const startsNewChain = thoughtNumber === 1 && !isRevision && !revisesThought && !branchFromThought;
    const earlier = startsNewChain
      ? undefined
      : chainId
        ? this.get(owner, chainId)
        : this.ownedBy(owner).at(-1);
    const chain = earlier ?? new Chain();
    const warnings = chain.add(thought);

    const entry = this.#entries.get(chain.id) ?? { chain, owner };
    this.#entries.delete(chain.id);
    this.#entries.set(chain.id, { ...entry, usedAt: this.#now() });
    this.enforceLimits();

    if (earlier || thoughtNumber === 1) return { chain, warnings };
    const notice = `No earlier chain was found, so thought ${thoughtNumber} starts a new one. Send chainId with each thought to continue a chain.`;
    return { chain, warnings: [notice, ...warnings] };
  }

  /** Another client's chain gets the same error as one that does not exist. */
  get(owner: Owner, id: string): Chain {
    this.enforceLimits();
    const entry = this.#entries.get(id);
    if (entry && (entry.owner === undefined || entry.owner === owner)) return entry.chain;
    throw new UserError(
      `There is no chain ${excerpt(id, 60)}: it may have expired. Start a new one with thought 1, or leave chainId out.`,
      { notFound: true },
    );
  }

  /** Least recently used first. */
  ownedBy(owner: Owner): Chain[] {
    this.enforceLimits();
    const entries = owner === undefined ? [] : [...this.#entries.values()];
    return entries.filter((entry) => entry.owner === owner).map(({ chain }) => chain);
  }

  enforceLimits(): void {
    const expiry = this.#now() - LIMITS.idleHours * 3_600_000;
    let size = 0;
    for (const { chain } of this.#entries.values()) size += chain.size;
    for (const { chain, usedAt } of this.#entries.values()) {
      if (usedAt > expiry && size <= LIMITS.charsInAllChains && this.#entries.size <= LIMITS.chains) return;
      this.#entries.delete(chain.id);
      size -= chain.size;
      chain.notifyWatchers();
    }
  }
}
