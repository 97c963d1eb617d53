import { chmodSync, mkdirSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { Repository } from '../../domain/access/repository.ts';
import type { Writes } from '../../domain/changing/recording.ts';
import type { StepWriter } from '../../domain/changing/step.ts';
import { NEWLINE } from '../../domain/git/output.ts';
import { nulSeparated, onDisk, parentsOf, type RawPath, statsIn } from '../../domain/guard/disk.ts';
import { type IndexEntry, readIndex, SUBMODULE_MODE } from '../../domain/guard/guard.ts';
import {
  type FileState,
  INTENT_TO_ADD,
  type Snapshot,
  SYMLINK_MODE,
  snapshotFiles,
  snapshotIndex,
} from './snapshot.ts';

// The part of an undo that concerns the index and the files. It touches only the paths that the step changed.

/** A snapshot laid over its commit, so that it answers for any path. */
interface View {
  committed(path: RawPath): string | undefined;
  entries(path: RawPath): string[];
  file(path: RawPath): FileState;
  /** Whether the file's bytes were saved. Otherwise it was a plain checkout of its index entry. */
  isSaved(path: RawPath): boolean;
  paths: RawPath[];
}

async function viewOf(
  repo: Repository,
  snapshot: Pick<Snapshot, 'commit' | 'index' | 'files'>,
): Promise<View> {
  const listing = snapshot.commit ? await repo.rawRecords(['ls-tree', '-r', '-z', snapshot.commit]) : [];
  const tree = new Map(
    listing.map((record) => {
      const [mode, , id] = record.split(/[ \t]/, 3);
      return [record.slice(record.indexOf('\t') + 1), `${mode} ${id} 0`];
    }),
  );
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
    paths: [...tree.keys(), ...index.keys(), ...files.keys()],
  };
}

/** Compares the content, the type and the executable bit. */
const isSameFile = (a: FileState, b: FileState): boolean =>
  a?.id === b?.id && (((a?.mode ?? 0) ^ (b?.mode ?? 0)) & 0o170100) === 0;

export interface WorkTreePlan {
  target: View;
  current: IndexEntry[];
  indexPaths: RawPath[];
  filePaths: RawPath[];
  /** Paths that have changed again since the step, or whose earlier content was too large to save. */
  blocked: RawPath[];
}

export async function planWorkTree(
  repo: Repository,
  before: Snapshot,
  after: Snapshot,
  commit: string | undefined,
): Promise<WorkTreePlan> {
  const [{ index, modified }, current] = await Promise.all([snapshotIndex(repo), readIndex(repo)]);
  const [target, left, now] = await Promise.all([
    viewOf(repo, before),
    viewOf(repo, after),
    viewOf(repo, { commit, index }),
  ]);
  const stat = statsIn(repo.root);
  const sparse = new Set(
    current.filter(({ path, skipWorktree }) => skipWorktree && !stat(path)).map(({ path }) => path),
  );
  const hasSameEntries = (a: View, b: View, path: RawPath) =>
    a.entries(path).join() === b.entries(path).join();

  const all = [...new Set([...target.paths, ...left.paths])];
  const indexPaths = all.filter((path) => !hasSameEntries(target, left, path));
  const filePaths = before.files
    ? all.filter((path) => !sparse.has(path) && !isSameFile(target.file(path), left.file(path)))
    : [];

  const actual = new Map(await snapshotFiles(repo, filePaths, false));
  const flagged = current
    .filter((entry) => entry.assumeUnchanged || entry.skipWorktree)
    .map(({ path }) => path);
  const mayDiffer = new Set([...modified, ...flagged]);
  // A filter or a line ending can make an unmodified file differ from its blob.
  const isAsIn = (view: View, path: RawPath): boolean =>
    isSameFile(view.file(path), actual.get(path) ?? null) ||
    (now.file(path) !== null && !mayDiffer.has(path) && isSameFile(view.file(path), now.file(path)));
  const blocked = [
    ...filePaths.filter(
      (path) => target.file(path)?.isTooLarge || !(isAsIn(left, path) || isAsIn(target, path)),
    ),
    ...[...indexPaths, ...filePaths].filter(
      (path) =>
        now.committed(path) !== left.committed(path) ||
        !(hasSameEntries(now, left, path) || hasSameEntries(now, target, path)),
    ),
  ];
  return { target, current, indexPaths, filePaths, blocked: [...new Set(blocked)] };
}

export async function restoreWorkTree(repo: Repository, git: StepWriter, plan: WorkTreePlan): Promise<void> {
  const { target, current, indexPaths, filePaths } = plan;
  const feed = async (args: string[], records: string[], writes: Writes = 'index'): Promise<void> => {
    if (records.length > 0) await git.run(args, { writes, input: nulSeparated(records) });
  };
  const isIntended = (path: RawPath): boolean => target.entries(path)[0] === INTENT_TO_ADD;
  const noObject = '0'.repeat(
    indexPaths.length > 0 ? (await repo.query(['hash-object', '--stdin'], { input: '' })).length : 0,
  );
  await feed(
    ['update-index', '-z', '--index-info'],
    [
      ...indexPaths.map((path) => `0 ${noObject}\t${path}`),
      ...indexPaths.flatMap((path) =>
        isIntended(path) ? [] : target.entries(path).map((entry) => `${entry}\t${path}`),
      ),
    ],
  );

  removeFiles(repo.root, filePaths);
  const wanted = filePaths.filter((path) => target.file(path));
  await writeSaved(repo, target, wanted.filter(target.isSaved));
  const stat = statsIn(repo.root);
  const submodules = indexPaths.filter(
    (path) =>
      target
        .entries(path)
        .join()
        .match(/^160000 \w+ 0$/) && !stat(path),
  );
  await feed(
    ['checkout-index', '--force', '--index', '-z', '--stdin'],
    [...wanted.filter((path) => !target.isSaved(path)), ...(filePaths.length > 0 ? submodules : [])],
    'workTree',
  );

  const intended = indexPaths
    .filter((path) => isIntended(path) && stat(path))
    .map((path) => `:(literal)${path}`);
  await feed(
    ['add', '--intent-to-add', '--force', '--pathspec-from-file=-', '--pathspec-file-nul'],
    intended,
  );
  // A new index entry has no flags.
  const replaced = new Set(indexPaths.filter((path) => target.entries(path)[0]?.endsWith(' 0')));
  for (const [flag, option] of [
    ['assumeUnchanged', '--assume-unchanged'],
    ['skipWorktree', '--skip-worktree'],
  ] as const) {
    const paths = current.filter((entry) => entry[flag] && replaced.has(entry.path)).map(({ path }) => path);
    await feed(['update-index', option, '-z', '--stdin'], paths);
  }
  if (indexPaths.length > 0)
    await git.attempt(['update-index', '-q', '--unmerged', '--refresh'], { writes: 'index' });
}

function removeFiles(root: string, paths: RawPath[]): void {
  const stat = statsIn(root);
  for (const path of paths.filter((path) => stat(path)?.isDirectory() === false)) {
    rmSync(onDisk(root, path));
    try {
      for (const parent of parentsOf(path).reverse()) rmdirSync(onDisk(root, parent));
    } catch {
      // The folder holds other files.
    }
  }
}

async function writeSaved(repo: Repository, target: View, paths: RawPath[]): Promise<void> {
  if (paths.length === 0) return;
  const input = paths.map((path) => `${target.file(path)?.id}\n`).join('');
  await repo.read(
    ['cat-file', '--batch'],
    async (output) => {
      for (const path of paths) {
        const size = Number((await output.record(NEWLINE))?.toString().split(' ')[2]);
        if (Number.isNaN(size)) throw new Error('A saved file is missing from the object store.');
        const [content, file, mode] = [
          await output.peek(size),
          onDisk(repo.root, path),
          target.file(path)?.mode ?? 0,
        ];
        mkdirSync(onDisk(repo.root, posix.dirname(path)), { recursive: true });
        // The guard has made sure that a folder here holds no file.
        if (statsIn(repo.root)(path)?.isDirectory()) rmSync(file, { recursive: true });
        if (mode === SYMLINK_MODE) symlinkSync(content, file);
        else {
          writeFileSync(file, content, { flag: 'wx', mode });
          chmodSync(file, mode);
        }
        await output.skip(size + 1);
      }
    },
    { input },
  );
}
