import type { Incoming, RawPath } from '../guard/disk.ts';

/** What a command may change. `workTree` includes the index and the refs. */
export type Writes = 'refs' | 'index' | 'indexAndRefs' | 'workTree';

/** Pairs rather than objects, since a file may be called `__proto__`. */
export type Pairs<Value> = [name: string, value: Value][];

/** A file's exact bytes, which no filter has touched. Null where there is no file. */
export type FileState = {
  mode: number;
  id: string;
  isTooLarge?: true;
  /** The blob that holds the bytes encrypted. There is then no blob `id`. */
  sealed?: string;
} | null;

/**
 * What a step's commands change, beside the files that it shows to the guard. Whatever else differs afterwards is
 * somebody else's work, which an undo leaves alone.
 */
export interface Claim {
  /** Full names, or folders that end in a slash. Names can be added after the command only to a folder or `merges`. */
  refs?: string[];
  /** That HEAD moves, and where to as far as that is known. */
  head?: { branch?: string | undefined; commit?: string | undefined } | undefined;
  /** The files or folders whose index entries change. */
  paths?: string[];
  /** That git merges: it may stop half-way, and follow renames to files that nobody named. */
  merges?: true;
  /** How the claimed paths differ from HEAD now, where the step knows that without looking. */
  result?: { index: Pairs<string[]>; files: Pairs<FileState> };
}

/** The result of a command that leaves its paths as HEAD has them. */
export const CLEAN: Pick<Claim, 'result'> = { result: { index: [], files: [] } };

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
  claim(claim: Claim): void;
  record(writes: Writes): Promise<void>;
  /** Before the work tree is written. `unseen` are the files to save even if a status does not show them. */
  recordFiles(incoming: Incoming[], unseen: Promise<RawPath[]>, discards: Discards): Promise<void>;
  finish(): Promise<void>;
}

/** Whether a command overwrites edits to tracked files, where most refuse to. A merge does only if it fails. */
export type Discards = boolean | 'maybe';
