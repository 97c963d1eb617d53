import { UserError } from '@plumbline-mcp/kit';
import { LIMITS } from './limits.ts';

export interface Thought {
  thought: string;
  thoughtNumber: number;
  totalThoughts: number;
  nextThoughtNeeded: boolean;
  isRevision?: boolean | undefined;
  revisesThought?: number | undefined;
  branchFromThought?: number | undefined;
  branchId?: string | undefined;
}

export interface StoredThought extends Thought {
  warnings: string[];
  /** The numbers of later thoughts that correct it. */
  revisedBy: number[];
  /** Its text was deleted to keep the chain under its size limit. */
  isDropped?: boolean;
}

/** Added to the size of each thought, so that empty thoughts count toward the limits too. */
const OVERHEAD_CHARS = 200;

/** One line of reasoning. */
export class Chain {
  readonly id = crypto.randomUUID();
  readonly thoughts: StoredThought[] = [];
  readonly branches: string[] = [];
  readonly watchers = new Set<() => void>();
  size = 0;
  /** Branches reuse numbers, so a number maps to the latest thought that has it. */
  readonly #byNumber = new Map<number | undefined, StoredThought>();
  #dropped = 0;

  /** Stores the thought, even if it refers to a missing thought or branch, and returns warnings about those. */
  add(thought: Thought): string[] {
    const { branchId, branchFromThought } = thought;
    const opensBranch = branchId && branchFromThought && !this.branches.includes(branchId);
    if (
      this.thoughts.length >= LIMITS.thoughtsInChain ||
      (opensBranch && this.branches.length >= LIMITS.branchesInChain)
    ) {
      throw new UserError(
        `A chain holds ${LIMITS.thoughtsInChain} thoughts and ${LIMITS.branchesInChain} branches. Summarize it, then start a new chain with thought 1.`,
      );
    }
    const warnings = this.#checkReferences(thought);
    if (opensBranch) this.branches.push(branchId);
    this.#byNumber.get(thought.revisesThought)?.revisedBy.push(thought.thoughtNumber);
    const stored = { ...thought, warnings, revisedBy: [] };
    this.#byNumber.set(thought.thoughtNumber, stored);
    this.thoughts.push(stored);
    this.size += thought.thought.length + OVERHEAD_CHARS;
    this.#dropOldestText();
    this.notifyWatchers();
    if (this.#dropped === 0) return warnings;
    const full = `The chain is full, so the text of its first ${this.#dropped} thoughts is no longer kept.`;
    return [...warnings, full];
  }

  notifyWatchers(): void {
    for (const watcher of this.watchers) watcher();
  }

  #checkReferences({ isRevision, revisesThought, branchFromThought, branchId }: Thought): string[] {
    const missing = (field: string, number: number | undefined) =>
      number !== undefined &&
      !this.#byNumber.has(number) &&
      `${field} refers to thought ${number}, which does not exist in this chain of ${this.thoughts.length} before this one.`;
    return [
      missing('revisesThought', revisesThought),
      missing('branchFromThought', branchFromThought),
      isRevision &&
        revisesThought === undefined &&
        'isRevision is set, but revisesThought does not say which thought is revised.',
      branchFromThought && !branchId && 'No branch was recorded: branchFromThought needs a branchId.',
      branchId &&
        !branchFromThought &&
        !this.branches.includes(branchId) &&
        'No branch was recorded: a new branchId needs branchFromThought.',
    ].filter((warning): warning is string => typeof warning === 'string' && warning !== '');
  }

  #dropOldestText(): void {
    while (this.size > LIMITS.charsInChain) {
      const oldest = this.thoughts[this.#dropped++] as StoredThought;
      this.size -= oldest.thought.length;
      oldest.thought = '';
      oldest.isDropped = true;
    }
  }
}
