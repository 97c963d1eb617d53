import type { Sandbox } from '@plumbline-mcp/kit';
import type { Policy } from '../access.ts';
import type { Edited } from '../edit/apply.ts';
import type { Edit } from '../edit/types.ts';
import type { Volumes } from '../volumes.ts';
import type { History } from './history.ts';
import type { Locks } from './locks.ts';
import type { Plans } from './plans.ts';

/** Writes and edits formats that are not text. Each gives undefined for a file of any other. */
export interface BinaryFormats {
  create(
    path: string,
    text: string,
    signal: AbortSignal,
  ): Promise<{ bytes: Buffer; notice: string }> | undefined;
  edit(path: string, before: Buffer, edits: Edit[], signal: AbortSignal): Promise<Edited> | undefined;
}

/** What the changes of all callers share. */
export interface Shared {
  policy: Policy;
  locks: Locks;
  volumes: Volumes;
  plans: Plans;
  history?: History | undefined;
  formats?: BinaryFormats;
  /** Drops what has been kept of a file, or of all below a directory, that a change has altered or taken away. */
  forgetCopies?(path: string): Promise<void>;
}

/** What one caller's changes need. */
export interface Workspace extends Shared {
  sandbox: Sandbox;
  recovery: {
    /** If changes of other processes to `paths` are unfinished: a function that waits for them. */
    affecting(paths: string[]): Promise<(() => Promise<void>) | undefined>;
    /** Waits for those, so that a read does not see half of a change. */
    beforeRead(paths: string[]): Promise<void>;
  };
}
