import { UserError } from '@plumbline-mcp/kit';
import { asPathspecs } from '../../domain/access/arguments.ts';
import { requireExactPaths } from '../../domain/access/letter-case.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { listEntries } from '../../domain/changing/staging.ts';
import { changeWithConsent, type User } from '../../domain/changing/step.ts';
import { showRawPath } from '../../domain/guard/disk.ts';
import { findObstacles, readIndex } from '../../domain/guard/guard.ts';
import { writtenByReset } from '../../domain/guard/incoming.ts';
import { operationIn, resolveCommit } from '../../domain/reading/head.ts';
import { trackedChanges } from '../../domain/reading/status.ts';
import { indentedList, lines, showPath } from '../../domain/results/text.ts';

export interface Restoration {
  paths: string[];
  source?: string | undefined;
  side?: 'ours' | 'theirs' | undefined;
  staged?: boolean | undefined;
  discard?: boolean | undefined;
}

export async function restore(repo: Repository, wanted: Restoration, user: User): Promise<string> {
  const { side, staged = false, discard } = wanted;
  if (side && (wanted.source || staged)) {
    throw new UserError('"side" cannot go with "source" or "staged". Restore the side, then call git_add.');
  }
  const pathspecs = asPathspecs(repo, wanted.paths);
  const from = wanted.source || (staged ? 'HEAD' : undefined);
  const source = from && (await resolveCommit(repo, from));
  repo.requireWorkTree();
  await requireExactPaths(repo, wanted.paths);

  const loss = async (): Promise<string | undefined> => {
    const atRiskPaths = await atRisk(repo, pathspecs, source, staged);
    if (atRiskPaths.length === 0) return undefined;
    const listed = indentedList(atRiskPaths);
    if (discard) return `discard the uncommitted changes to these files?\n${listed}`;
    const mayStash =
      !(await operationIn(repo)) && !(await trackedChanges(repo)).some(({ area }) => area === 'conflicts');
    throw new UserError(
      `Nothing was changed: this would discard the uncommitted changes to\n${listed}\n` +
        `Pass "discard": true if that is meant${mayStash ? ', or keep them with git_stash' : ''}.`,
    );
  };
  return changeWithConsent(repo, `restore ${wanted.paths.join(' ')}`, user, loss, async (git) => {
    await git.guard(await writtenByReset(repo, source, pathspecs), {
      mayReplace: () => discard === true,
      discards: true,
    });
    const options = [source && `--source=${source}`, side && `--${side}`, staged && '--staged'];
    const chosen = options.flatMap((option) => option || []);
    await git.run(['restore', '--worktree', '--no-recurse-submodules', ...chosen, '--', ...pathspecs], {
      writes: 'workTree',
    });
    const left = await trackedChanges(repo, pathspecs);
    return lines(
      `Restored from ${side ?? from ?? 'the index'}.`,
      left.length > 0
        ? `Now differing from HEAD:\n${listEntries(left)}`
        : 'The tracked files there match HEAD.',
      side && 'Mark the conflict as resolved with git_add.',
    );
  });
}

/** The files whose content would be left nowhere. */
async function atRisk(
  repo: Repository,
  pathspecs: string[],
  source: string | undefined,
  staged: boolean,
): Promise<string[]> {
  const [incoming, index, changes, inPaths] = await Promise.all([
    writtenByReset(repo, source, pathspecs),
    readIndex(repo),
    trackedChanges(repo, pathspecs),
    readIndex(repo, pathspecs),
  ]);
  const edited = changes.filter(({ area, change }) => change !== 'deleted' && (staged || area !== 'staged'));
  // A status never shows edits to a file marked assume-unchanged.
  const hidden = inPaths.filter(({ assumeUnchanged }) => assumeUnchanged).map(({ path }) => path);
  const untracked = await findObstacles(repo, incoming, index);
  return [
    ...new Set([...edited.map(({ path }) => showPath(path)), ...[...untracked, ...hidden].map(showRawPath)]),
  ];
}
