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

export interface KeptThought extends Thought {
  warnings: string[];
  /** The numbers of later thoughts that correct it. */
  revisedBy: number[];
  /** Its text gave way to later thoughts. */
  isDropped?: boolean;
}

/** What a thought takes up beside its text, so that many empty ones are bounded too. */
const OVERHEAD_CHARS = 200;

/** One line of reasoning. */
export class Chain {
  readonly id = crypto.randomUUID();
  readonly thoughts: KeptThought[] = [];
  readonly branches: string[] = [];
  readonly watchers = new Set<() => void>();
  size = 0;
  /** Branches reuse numbers, and a number then means its latest thought. */
  readonly #byNumber = new Map<number | undefined, KeptThought>();
  #dropped = 0;

  /** A thought with a doubtful reference is kept all the same. Returns what is doubtful. */
  add(thought: Thought): string[] {
    const { branchId, branchFromThought } = thought;
    const opensBranch = branchId && branchFromThought && !this.branches.includes(branchId);
    if (
      this.thoughts.length >= LIMITS.thoughtsInChain ||
      (opensBranch && this.branches.length >= LIMITS.branchesInChain)
    ) {
      throw new UserError(
        `A chain holds ${LIMITS.thoughtsInChain} thoughts and ${LIMITS.branchesInChain} branches. Sum up, and start a new one with thought 1.`,
      );
    }
    const warnings = this.#check(thought);
    if (opensBranch) this.branches.push(branchId);
    this.#byNumber.get(thought.revisesThought)?.revisedBy.push(thought.thoughtNumber);
    const kept = { ...thought, warnings, revisedBy: [] };
    this.#byNumber.set(thought.thoughtNumber, kept);
    this.thoughts.push(kept);
    this.size += thought.thought.length + OVERHEAD_CHARS;
    this.#dropOldestText();
    this.announceChange();
    if (this.#dropped === 0) return warnings;
    const full = `The chain is full, so the text of its first ${this.#dropped} thoughts is no longer kept.`;
    return [...warnings, full];
  }

  announceChange(): void {
    for (const watcher of this.watchers) watcher();
  }

  #check({ isRevision, revisesThought, branchFromThought, branchId }: Thought): string[] {
    const missing = (field: string, number: number | undefined) =>
      number !== undefined &&
      !this.#byNumber.has(number) &&
      `${field} refers to thought ${number}, which does not exist in this chain of ${this.thoughts.length} before this one.`;
    return [
      missing('revisesThought', revisesThought),
      missing('branchFromThought', branchFromThought),
      isRevision &&
        revisesThought === undefined &&
        'isRevision is set, but revisesThought does not say of what.',
      branchFromThought && !branchId && 'No branch was recorded: branchFromThought needs a branchId.',
      branchId &&
        !branchFromThought &&
        !this.branches.includes(branchId) &&
        'No branch was recorded: a new branchId needs branchFromThought.',
    ].filter((warning): warning is string => typeof warning === 'string' && warning !== '');
  }

  #dropOldestText(): void {
    while (this.size > LIMITS.charsInChain) {
      const oldest = this.thoughts[this.#dropped++] as KeptThought;
      this.size -= oldest.thought.length;
      oldest.thought = '';
      oldest.isDropped = true;
    }
  }
}
