import type { Repository } from '../../domain/access/repository.ts';
import type { Claim, FileState, Pairs } from '../../domain/changing/recording.ts';
import { parentsOf, type RawPath, toRaw } from '../../domain/guard/disk.ts';
import { idsIfStaged } from '../../domain/guard/guard.ts';
import {
  differing,
  isConflict,
  isSameFile,
  OPERATION_REFS,
  type RefsSnapshot,
  type Snapshot,
  SYMLINK_MODE,
} from './snapshot.ts';

// Others work in the repository while a command runs, and for much longer after a server is killed. This file tells the
// step's own changes from theirs, by what the step claimed. Where a path has both, the step's end is recorded as the
// command leaves it, so that an undo finds the path changed since, and refuses.

export type Leaves = 'clean' | 'edited' | 'alone';

export interface Evidence {
  before: Snapshot;
  claim: Claim;
  /** The files that the command may write, and how it leaves each. */
  written: Pairs<Leaves>;
  /** The server was killed, so anything unforeseen may be later work. */
  isInterrupted?: boolean;
}

const refOf = (branch: string | undefined): string => `refs/heads/${branch}`;

/** Both sides of the step's own changes to HEAD, refs, stashes and the operation in progress. */
export function ownRefs({ before, claim, isInterrupted }: Evidence, seen: RefsSnapshot) {
  const { head, refs = [], merges } = claim;
  const hasStayed =
    seen.branch === before.branch &&
    (seen.commit === before.commit || (head?.branch ?? seen.branch) !== seen.branch);
  const movesHead = head !== undefined && !hasStayed;
  const branch = movesHead ? (head.branch ?? seen.branch) : before.branch;
  const commit = movesHead ? (head.commit ?? seen.commit) : before.commit;

  const values = new Map(seen.refs);
  // A name such as @{-1} leads to a branch that the first snapshot lacks, and that the step did not move.
  const isKnown = branch === before.branch || refs.includes(refOf(branch)) || merges;
  const tip = movesHead && branch && commit && isKnown ? refOf(branch) : undefined;
  if (tip && commit) values.set(tip, commit);
  const names = new Set([...refs, tip, ...(head ? OPERATION_REFS : [])]);
  // A checkout that fails makes no branch, and one that succeeds moves none.
  if (head?.branch && !movesHead && new Map(before.refs).has(refOf(head.branch)))
    names.delete(refOf(head.branch));
  const isClaimed = (name: string): boolean =>
    names.has(name) || parentsOf(name).some((folder) => names.has(`${folder}/`));
  const moved = new Set(differing(before.refs, [...values]).filter(isClaimed));
  const stashes = names.has('refs/stash') && before.stashes.join() !== seen.stashes.join();
  const begun = new Set(before.operation.map(([name]) => name));
  const endsOperation = head !== undefined || names.has('refs/stash');
  const operation = merges
    ? seen.operation
    : endsOperation
      ? seen.operation.filter(([name]) => begun.has(name))
      : before.operation;

  const only = (pairs: Pairs<string>) => pairs.filter(([name]) => moved.has(name));
  const isForeseen = (name: string): boolean =>
    !values.has(name) || (name === tip && head?.commit !== undefined);
  const isUnforeseen =
    (movesHead && head.commit === undefined) ||
    ![...moved].every(isForeseen) ||
    (stashes && seen.stashes.filter((stash) => !before.stashes.includes(stash)).length > 0) ||
    (merges && differing(before.operation, operation).length > 0);
  return {
    before: { ...before, refs: only(before.refs), stashes: stashes ? before.stashes : [] },
    after: { branch, commit, refs: only([...values]), stashes: stashes ? seen.stashes : [], operation },
    isClaimed,
    isUncertain: Boolean(isInterrupted && isUnforeseen),
  };
}

/** The index and the files as the step's own commands left them. `modified` may differ from their index entries. */
export function ownWorkTree(
  { before, claim, written, isInterrupted }: Evidence,
  after: RefsSnapshot,
  seen: Pick<Snapshot, 'index' | 'files'> & { modified: Set<RawPath> },
): Pick<Snapshot, 'index' | 'files'> {
  const leaves = new Map(written);
  const folders = new Set(claim.paths?.map(toRaw));
  const isNamed = (path: RawPath): boolean =>
    ['.', path, ...parentsOf(path)].some((each) => folders.has(each));
  const [earlier, later] = [new Map(before.index), new Map(seen.index)];
  const hasMoved = before.commit !== after.commit;
  const hasStopped =
    claim.merges &&
    !isInterrupted &&
    (!hasMoved || after.operation.length > 0 || [...later.values()].some(isConflict));

  const index: Pairs<string[]> = [];
  const foreign = new Set<RawPath>();
  for (const path of new Set([...earlier.keys(), ...later.keys()])) {
    const isInScope = isNamed(path) || leaves.has(path);
    const [was, is] = [earlier.get(path), (claim.result && !isInScope ? earlier : later).get(path)];
    const mayStage =
      !isInterrupted && (isNamed(path) || leaves.get(path) === 'edited' || (claim.result && isInScope));
    const isOwn = hasStopped || was?.join() === is?.join() || (is ? mayStage : isInScope || hasMoved);
    if (!isOwn) foreign.add(path);
    const entries = isOwn ? is : leaves.get(path) === 'clean' ? undefined : was;
    if (entries) index.push([path, entries]);
  }
  if (!before.files) return { index };

  const saved = new Map(before.files);
  const files: Snapshot['files'] = [];
  for (const [path, state] of seen.files ?? []) {
    const [was, how] = [saved.get(path), leaves.get(path)];
    // With autoStash, git merges an edit into the file's new version.
    const isReapplied = claim.merges && was && how === 'clean';
    const isNewConflict =
      isConflict(later.get(path)) && later.get(path)?.join() !== earlier.get(path)?.join();
    const mayEdit = how === 'edited' || isNewConflict || isReapplied || claim.result;
    const isOwn = !isInterrupted && !foreign.has(path) && (!seen.modified.has(path) || mayEdit);
    if (isOwn || (was !== undefined && isSameFile(was, state))) files.push([path, state]);
    else if (how === 'alone' && was !== undefined) files.push([path, was]);
  }
  return { index, files };
}

/** Puts what the command wrote in the place of each file that somebody has saved over it since. */
export async function asWritten(
  repo: Repository,
  files: Pairs<FileState>,
  expected?: Map<RawPath, string | undefined>,
): Promise<Pairs<FileState>> {
  const doubtful = files.filter(
    ([path, file]) => file && file.mode !== SYMLINK_MODE && file.id !== (expected?.get(path) ?? file.id),
  );
  const staged = await idsIfStaged(
    repo,
    doubtful.map(([path]) => path),
  );
  return files.map(([path, file]) => {
    const id = expected?.get(path);
    const isSavedOver = file && id && staged.has(path) && staged.get(path) !== id;
    return [path, isSavedOver ? { mode: file.mode, id } : file];
  });
}
