import type { Sandbox } from '@plumbline-mcp/kit';
import type { Policy } from '../access.ts';
import type { Volumes } from '../volumes.ts';
import type { History } from './history.ts';
import type { Locks } from './locks.ts';
import type { Plans } from './plans.ts';

/** What the changes of all callers share. */
export interface Shared {
  policy: Policy;
  locks: Locks;
  volumes: Volumes;
  plans: Plans;
  history?: History | undefined;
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
