import { foldName, type Pace, type SafePath, type Sandbox, UserError } from '@plumbline-mcp/kit';
import type { Policy } from '../access.ts';
import type { Journal } from '../undo/journal.ts';
import type { Volumes } from '../volumes.ts';
import type { Locks } from './locks.ts';

/** What a change needs: the caller's own sandbox, and what all callers share. */
export interface Workspace {
  sandbox: Sandbox;
  policy: Policy;
  locks: Locks;
  journal: Journal;
  volumes: Volumes;
}

/** Runs `work` once nothing else is changing `paths`. */
export function withLocks<Result>(
  { locks, sandbox, volumes }: Workspace,
  paths: SafePath[],
  { signal }: Pace,
  work: () => Promise<Result>,
): Promise<Result> {
  return locks.hold(paths, signal, async () => {
    for (const path of paths) await volumes.probe(path);
    // A change that went first may have moved a link into the way.
    const moved = paths.find((path) => foldName(sandbox.resolveEntry(path)) !== foldName(path));
    if (moved)
      throw new UserError(
        `${moved} now points somewhere else than when this call began. Check it and try again.`,
      );
    return work();
  });
}
