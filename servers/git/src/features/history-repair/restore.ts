import { writeFileSync } from 'node:fs';
import { counted, UserError } from '@plumbline-mcp/kit';
import { asPathspecs } from '../../domain/access/arguments.ts';
import { requireExactPaths } from '../../domain/access/letter-case.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { nameHunks, spliceHunks } from '../../domain/changing/hunks.ts';
import { listEntries } from '../../domain/changing/staging.ts';
import { changeWithConsent, refuseUnused, type User } from '../../domain/changing/step.ts';
import {
  bytesOf,
  type Incoming,
  onDisk,
  parentsOf,
  type RawPath,
  showRawPath,
  statsIn,
  toRaw,
} from '../../domain/guard/disk.ts';
import { findObstacles, readIndex } from '../../domain/guard/guard.ts';
import { leaving, writtenByReset } from '../../domain/guard/incoming.ts';
import { operationIn, resolveCommit } from '../../domain/reading/head.ts';
import { trackedChanges } from '../../domain/reading/status.ts';
import { indentedList, lines, showPath } from '../../domain/results/text.ts';
import { favouring } from './conflict.ts';

export interface Restoration {
  paths: string[];
  source?: string | undefined;
  side?: 'ours' | 'theirs' | undefined;
  hunks?: string[] | undefined;
  staged?: boolean | undefined;
  discard?: boolean | undefined;
}

export async function restore(repo: Repository, wanted: Restoration, user: User): Promise<string> {
  const { side, staged = false, discard } = wanted;
  if (wanted.hunks) return discardHunks(repo, wanted, user);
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
    if (staged && !wanted.source) {
      throw new UserError(
        `Nothing was changed. To unstage and keep the edits, call git_reset with these "paths". This call would also erase the edits on disk to\n${listed}\n` +
          'and needs "discard": true for that.',
      );
    }
    const mayStash =
      !(await operationIn(repo)) && !(await trackedChanges(repo)).some(({ area }) => area === 'conflicts');
    throw new UserError(
      `Nothing was changed: this would discard the uncommitted changes to\n${listed}\n` +
        `Pass "discard": true if that is meant${mayStash ? ', or keep them with git_stash' : ''}.`,
    );
  };
  return changeWithConsent(repo, `restore ${wanted.paths.join(' ')}`, user, loss, async (git) => {
    const incoming = await writtenByReset(repo, source, pathspecs);
    refuseDisplacing(repo, incoming);
    await git.guard(wanted.source || side ? leaving('edited', incoming) : incoming, {
      mayReplace: () => discard === true,
      discards: true,
    });
    const merged = side ? await mergeAgain(repo, pathspecs, side) : [];
    const options = [source && `--source=${source}`, side && `--${side}`, staged && '--staged'];
    const chosen = options.flatMap((option) => option || []);
    await git.run(['restore', '--worktree', '--no-recurse-submodules', ...chosen, '--', ...pathspecs], {
      writes: 'workTree',
    });
    for (const [path, id] of merged) if (id) await writeBlob(repo, path, id);
    const whole = merged.filter(([, id]) => !id).map(([path]) => showRawPath(path));
    const left = await trackedChanges(repo, pathspecs);
    return lines(
      `Restored from ${side ?? from ?? 'the index'}.`,
      whole.length < merged.length && 'That side won only where lines clashed. What merged cleanly is kept.',
      whole.length > 0 && `Taken whole, since there are no lines to merge:\n${indentedList(whole)}`,
      left.length > 0
        ? `Now differing from HEAD:\n${listEntries(left)}`
        : 'The tracked files there match HEAD.',
      side && 'Mark the conflict as resolved with git_add.',
    );
  });
}

/** To restore `a/b`, git deletes a file `a` without a word, though the paths do not name it. */
function refuseDisplacing(repo: Repository, incoming: Incoming[]): void {
  const [stat, named] = [statsIn(repo.root), new Set(incoming.map(({ path }) => path))];
  const displaced = incoming
    .flatMap(({ path }) => parentsOf(path))
    .find((parent) => !named.has(parent) && stat(parent)?.isDirectory() === false);
  if (displaced === undefined) return;
  throw new UserError(
    `No file was changed, because this would overwrite ${showRawPath(displaced)}, which is a file where a folder must go. Move it away, or name it in "paths" to replace it.`,
  );
}

async function mergeAgain(repo: Repository, pathspecs: string[], side: string) {
  const unmerged = (await readIndex(repo, pathspecs)).filter(({ stage }) => stage !== '0');
  const merged: [RawPath, string | undefined][] = [];
  for (const path of new Set(unmerged.map(({ path }) => path)))
    merged.push([
      path,
      await favouring(
        repo,
        unmerged.filter((entry) => entry.path === path),
        side,
      ),
    ]);
  return merged;
}

/** Overwrites a regular file as a checkout would, with the user's line endings and filters. */
async function writeBlob(repo: Repository, path: RawPath, id: string): Promise<void> {
  const args = ['cat-file', '--filters', `--path=${bytesOf(path)}`, id];
  writeFileSync(
    onDisk(repo.root, path),
    await repo.read(args, (output) => output.all(), { withFilters: true }),
  );
}

function discardHunks(
  repo: Repository,
  { paths, hunks = [], discard, ...others }: Restoration,
  user: User,
): Promise<string> {
  refuseUnused('"hunks"', others);
  const { path, names } = nameHunks(repo, paths, hunks);
  const what = `${counted(names.size, 'hunk')} of ${showPath(path)}`;
  if (!discard)
    throw new UserError(
      `Nothing was changed: this would discard ${what}. Pass "discard": true if that is meant.`,
    );
  const loss = async () => `discard ${what}?\n${indentedList([...names])}`;
  return changeWithConsent(repo, `discard ${what}`, user, loss, async (git) => {
    await requireExactPaths(repo, paths);
    const rest = await spliceHunks(repo, 'stage', { path, names }, 'others');
    if (!rest || !statsIn(repo.root)(toRaw(path))?.isFile())
      throw new UserError(
        `Nothing was changed: ${showPath(path)} is new, deleted or a link. Leave out "hunks".`,
      );
    await git.guard([{ path: toRaw(path), leaves: 'edited' }], { discards: true });
    await writeBlob(repo, toRaw(path), rest.id);
    return `Discarded ${what}. The other hunks have new line numbers, which git_diff_unstaged shows.`;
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
