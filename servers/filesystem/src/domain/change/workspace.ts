import type { Pace } from '@plumbline-mcp/kit';
import { type SafePath, type Sandbox, UserError } from '@plumbline-mcp/kit';
import type { Policy } from '../access.ts';
import type { Journal } from '../undo/journal.ts';
import type { Locks } from './locks.ts';

/** What a change needs: the caller's own sandbox, and what all callers share. */
export interface Workspace {
  sandbox: Sandbox;
  policy: Policy;
  locks: Locks;
  journal: Journal;
}

/** Runs `work` once nothing else is changing `paths`. */
export function exclusively<Result>(
  { locks, sandbox }: Workspace,
  paths: SafePath[],
  { signal }: Pace,
  work: () => Promise<Result>,
): Promise<Result> {
  return locks.hold(paths, signal, async () => {
    // A change that went first may have moved a link into the way.
    const moved = paths.find((path) => sandbox.resolveEntry(path) !== path);
    if (moved)
      throw new UserError(
        `${moved} came to lead somewhere else while this call waited. Check it and try again.`,
      );
    return work();
  });
}
