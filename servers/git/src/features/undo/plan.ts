import { literal } from '../../domain/access/arguments.ts';
import type { Repository } from '../../domain/access/repository.ts';
import type { FileState, Pairs } from '../../domain/changing/recording.ts';
import { type RawPath, statsIn } from '../../domain/guard/disk.ts';
import { idsIfStaged, SUBMODULE_MODE } from '../../domain/guard/guard.ts';
import { changedBetween } from '../../domain/guard/incoming.ts';
import {
  type Flag,
  isSameFile,
  type Snapshot,
  snapshotFiles,
  snapshotFlags,
  snapshotIndex,
} from './snapshot.ts';

// Works out which index entries and files an undo must write, and whether any of them has changed since the step.

/** Windows allows 32,767 characters on a command line. */
const MAX_PATHSPEC_CHARS = 24_000;

/** A snapshot laid over its commit, so that it answers for any path of the step. */
export interface View {
  committed(path: RawPath): string | undefined;
  entries(path: RawPath): string[];
  file(path: RawPath): FileState;
  /** Whether the file's bytes were saved. Otherwise it was a plain checkout of its index entry. */
  isSaved(path: RawPath): boolean;
  flags: Pairs<Flag>;
}

/** A commit's entries for at least these paths. */
async function treeOf(
  repo: Repository,
  commit: string | undefined,
  paths: RawPath[],
): Promise<Map<RawPath, string>> {
  if (!commit || paths.length === 0) return new Map();
  const line = literal(paths).join(' ');
  const pathspecs = line.length < MAX_PATHSPEC_CHARS && /^[ -~]*$/.test(line) ? literal(paths) : [];
  const listing = await repo.rawRecords(['ls-tree', '-r', '-z', commit, '--', ...pathspecs], {
    isReusable: true,
  });
  return new Map(
    listing.map((record) => {
      const [mode, , id] = record.split(/[ \t]/, 3);
      return [record.slice(record.indexOf('\t') + 1), `${mode} ${id} 0`];
    }),
  );
}

async function viewOf(
  repo: Repository,
  snapshot: Pick<Snapshot, 'commit' | 'index' | 'files' | 'flags'>,
  paths: RawPath[],
): Promise<View> {
  const tree = await treeOf(repo, snapshot.commit, paths);
  const [index, files] = [new Map(snapshot.index), new Map(snapshot.files)];
  const entries = (path: RawPath): string[] => index.get(path) ?? [tree.get(path) ?? []].flat();
  return {
    committed: (path) => tree.get(path),
    entries,
    file(path) {
      if (files.has(path)) return files.get(path) ?? null;
      const [mode = '', id] = entries(path)[0]?.split(' ') ?? [];
      return id && mode !== SUBMODULE_MODE ? { mode: Number.parseInt(mode, 8), id } : null;
    },
    isSaved: (path) => files.has(path),
    flags: snapshot.flags ?? [],
  };
}

export interface WorkTreePlan {
  target: View;
  now: View;
  indexPaths: RawPath[];
  filePaths: RawPath[];
  /** Those of `filePaths` where a file comes back. The others are only removed. */
  wanted: RawPath[];
  /** Paths that have changed again since the step, or whose earlier content was too large to save. */
  blocked: RawPath[];
}

export async function planWorkTree(
  repo: Repository,
  { before, after }: { before: Snapshot; after: Snapshot },
  commit: string | undefined,
  isResumed: boolean,
): Promise<WorkTreePlan> {
  const [{ index, modified }, flags, committed] = await Promise.all([
    snapshotIndex(repo),
    snapshotFlags(repo),
    changedBetween(repo, before.commit, after.commit),
  ]);
  const named = [before, after].flatMap(({ index = [], files = [] }) =>
    [...index, ...files].map(([path]) => path),
  );
  const all = [...new Set([...committed, ...named])];
  const [target, left, now] = await Promise.all([
    viewOf(repo, { ...before, flags: before.flags ?? flags }, all),
    viewOf(repo, after, all),
    viewOf(repo, { commit, index, flags }, all),
  ]);
  const stat = statsIn(repo.root);
  const skippedIn = (view: View) =>
    new Set(view.flags.filter(([, flag]) => flag === 'skip-worktree').map(([path]) => path));
  const [wasSkipped, isSkipped] = [skippedIn(target), skippedIn(now)];
  const isSparse = (path: RawPath): boolean => isSkipped.has(path) && !stat(path);
  const wasSparse = (path: RawPath): boolean => wasSkipped.has(path) && !target.isSaved(path);
  const hasSameEntries = (a: View, b: View, path: RawPath) =>
    a.entries(path).join() === b.entries(path).join();

  const indexPaths = all.filter((path) => !hasSameEntries(target, left, path));
  const filePaths = (before.files ? all : []).filter(
    (path) =>
      !(isSparse(path) && (wasSparse(path) || !target.file(path))) &&
      !isSameFile(target.file(path), left.file(path)),
  );

  const actual = new Map(await snapshotFiles(repo, filePaths, false));
  const mayDiffer = new Set([...modified, ...flags.map(([path]) => path)]);
  // A filter or a line ending can make an unmodified file differ from its blob.
  const isAsIn = (view: View, path: RawPath): boolean =>
    isSameFile(view.file(path), actual.get(path) ?? null) ||
    (now.file(path) !== null && !mayDiffer.has(path) && isSameFile(view.file(path), now.file(path)));
  const doubtful = filePaths.filter(
    (path) => !(isAsIn(left, path) || isAsIn(target, path) || isSparse(path) || (isResumed && !stat(path))),
  );
  const staged = await idsIfStaged(
    repo,
    doubtful.filter((path) => stat(path)?.isFile() && !actual.get(path)?.isTooLarge),
  );
  const isCheckoutOf = (view: View, path: RawPath): boolean =>
    !view.isSaved(path) &&
    isSameFile(view.file(path), { mode: stat(path)?.mode ?? 0, id: staged.get(path) ?? '' });
  const blocked = [
    ...filePaths.filter((path) => target.file(path)?.isTooLarge),
    ...doubtful.filter((path) => !isCheckoutOf(left, path) && !isCheckoutOf(target, path)),
    ...[...indexPaths, ...filePaths].filter(
      (path) =>
        (now.committed(path) !== left.committed(path) && !(isResumed && commit === before.commit)) ||
        !(hasSameEntries(now, left, path) || hasSameEntries(now, target, path)),
    ),
  ];
  const wanted = filePaths.filter((path) => target.file(path) && !wasSparse(path));
  return { target, now, indexPaths, filePaths, wanted, blocked: [...new Set(blocked)] };
}
