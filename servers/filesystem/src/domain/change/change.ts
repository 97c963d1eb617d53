// Every changing call runs through `runChange`, under the locks of the paths that it names. When it finds that it needs
// another lock or the user's yes, it has touched nothing yet: it lets go of its locks, gets that, and starts again.
import { lstatSync } from 'node:fs';
import {
  type CallContext,
  confirmStartupChange,
  foldName,
  Pace,
  type SafePath,
  StartupFiles,
} from '@plumbline-mcp/kit';
import { ancestorsOf, lexicalPaths } from '../volumes.ts';
import type { Author } from './plans.ts';
import type { Workspace } from './workspace.ts';

class Restart extends Error {
  readonly prepare: () => unknown;

  constructor(prepare: () => unknown) {
    super('The change starts again.');
    this.prepare = prepare;
  }
}

/** One changing call. */
export interface Change extends Workspace {
  author: Author;
  /** The caller agrees to a change that cannot be undone. */
  irreversible: boolean;
  pace: Pace;
  /** Makes sure that no other change is working on these real paths. */
  claim(paths: string[]): void;
  /** Resolves and claims a file whose content is to change. */
  resolveFile(spelling: string): SafePath;
  /** Asks the user, and goes on only with a yes. False if the client cannot ask. */
  confirm(question: string): boolean;
  /** Goes on only if the user agrees to changes of the start-up files among `paths`, but for those that `isExempt` passes. */
  approve(paths: string[], isExempt?: (path: string, owner: string) => boolean): void;
}

export async function runChange<Result>(
  workspace: Workspace,
  { tool, spellings, irreversible }: { tool: string; spellings: string[]; irreversible: boolean },
  ctx: CallContext,
  work: (change: Change) => Result | Promise<Result>,
): Promise<Result> {
  const { sandbox, policy, locks, volumes, recovery } = workspace;
  const granted = sandbox.directories.map(({ real }) => real);
  const claims = new Set(lexicalPaths(sandbox, spellings));
  const agreed = new Set<string>();
  const startupFiles = new StartupFiles(granted);
  const change: Change = {
    ...workspace,
    author: { tool, subject: ctx.caller.subject },
    irreversible,
    pace: new Pace(ctx),
    claim(paths) {
      const held = new Set([...claims].map(foldName));
      const missing = paths.filter(
        (path) => ![...ancestorsOf(path), path].some((it) => held.has(foldName(it))),
      );
      if (missing.length > 0) throw new Restart(() => missing.map((path) => claims.add(path)));
    },
    resolveFile(spelling) {
      const path = sandbox.resolve(spelling, 'write');
      const stats = lstatSync(path, { throwIfNoEntry: false });
      // Other paths lead to a file with hard links.
      change.claim(stats?.isFile() && stats.nlink > 1 ? [path, `inode:${stats.dev}:${stats.ino}`] : [path]);
      return path;
    },
    confirm(question) {
      if (!ctx.clientCan.elicit || agreed.has(question)) return ctx.clientCan.elicit;
      throw new Restart(() => ctx.requireConfirmation(question).then(() => agreed.add(question)));
    },
    approve(paths, isExempt) {
      // A link may have the well-known name, and lead to a file with any other.
      const all = policy.allowStartupFiles
        ? []
        : [...new Set([...paths, ...lexicalPaths(sandbox, spellings)])];
      const unapproved = all.filter((path) => {
        const owner = agreed.has(path) ? undefined : startupFiles.ownerOf(path);
        return owner !== undefined && !isExempt?.(path, owner);
      });
      if (unapproved.length === 0) return;
      throw new Restart(() =>
        confirmStartupChange(unapproved, ctx).then(() => unapproved.map((path) => agreed.add(path))),
      );
    },
  };

  let hasWaited = false;
  for (;;) {
    try {
      return await locks.hold([...claims], ctx.signal, async () => {
        for (const path of claims) await volumes.probe(path);
        const unfinished = hasWaited
          ? undefined
          : await recovery.affecting(claims.size > 0 ? [...claims] : granted);
        hasWaited ||= unfinished !== undefined;
        if (unfinished) throw new Restart(unfinished);
        ctx.signal.throwIfAborted();
        return work(change);
      });
    } catch (error) {
      if (!(error instanceof Restart)) throw error;
      await error.prepare();
    }
  }
}
