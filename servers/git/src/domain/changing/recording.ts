import type { RawPath } from '../guard/disk.ts';

/** What a command may change. `workTree` includes the index and the refs. */
export type Writes = 'refs' | 'index' | 'indexAndRefs' | 'workTree';

/** What a step did that a look at its repository does not show. */
export interface Effects {
  pushed?: true;
  /** The submodules that were moved along. */
  submodules?: string[];
  worktree?: { path: string; checkout: string; wasAdded: boolean };
}

/** Hears what one step is about to change, so that it can be undone. */
export interface StepRecorder {
  effects: Effects;
  setSummary(summary: string): void;
  record(writes: Writes): Promise<void>;
  /** Before the work tree is written. `others` are the files to save beside those that a status shows as modified. */
  recordFiles(others: Promise<RawPath[]>, discarded: RawPath[]): Promise<void>;
  finish(): Promise<void>;
}
