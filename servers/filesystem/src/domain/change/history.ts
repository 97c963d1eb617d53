import type { Rewrite } from './in-place.ts';
import type { Author, PlannedTransfer } from './plans.ts';

/** What a change does, from which it can be undone. */
export interface Effects {
  rewrites?: Rewrite[];
  /** A new file with its content, or a new directory. `madeDirectory` is the outermost parent that is made for it. */
  created?: { path: string; bytes?: Buffer | undefined; madeDirectory: string | undefined };
  /** These have been placed already. */
  transfers?: PlannedTransfer[];
}

/** Keeps changes so that they can be undone. A change is known by a name, which starts with its id. */
export interface History {
  /** The most that one change may remove. Undefined while no new changes are kept. */
  readonly maxBytes: number | undefined;
  nameFor(id: string, removedBytes: number): string;
  /** Where the change puts what it deletes. */
  storageOf(name: string): string;
  /** Resolves once the record is on disk. */
  record(name: string, author: Author, effects: Effects): Promise<void>;
  forget(name: string): Promise<void>;
  /** The writes that would take back what is left of a recorded change. */
  rewritesUndoing(name: string): Promise<Rewrite[]>;
}

/** A change has an id if it can be undone. If the caller would expect that and it cannot, there is a notice. */
export interface UndoInfo {
  changeId?: string | undefined;
  notice?: string | undefined;
}
