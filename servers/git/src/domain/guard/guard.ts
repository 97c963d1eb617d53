import { readdirSync } from 'node:fs';
import { UserError } from '@plumbline-mcp/kit';
import type { Repository } from '../access/repository.ts';
import type { Discards } from '../changing/recording.ts';
import { indentedList } from '../results/text.ts';
import {
  type Incoming,
  nulSeparated,
  onDisk,
  parentsOf,
  quotedLines,
  type RawPath,
  showRawPath,
  statsIn,
} from './disk.ts';

// Git treats an ignored file as disposable, and some of its commands treat untracked files and submodules so too.
// Before a command writes the work tree, incoming.ts works out the paths that it may write, and the guard looks at
// what stands there: a file that the index lacks, a file where a folder goes, or a folder where a file goes.

export const SUBMODULE_MODE = '160000';

export interface GuardOptions {
  /** The untracked files that the caller has asked to replace. Ignored files never are. */
  mayReplace?(path: RawPath): boolean;
  discards?: Discards;
  /** Files known to hold just what git wrote there, which are no obstacle. */
  verified?: Set<RawPath>;
}

export interface IndexEntry {
  path: RawPath;
  mode: string;
  id: string;
  stage: string;
  assumeUnchanged: boolean;
  skipWorktree: boolean;
}

/** With `isWanted`, only those entries and the flagged ones, which saves much time in a large repository. */
export async function readIndex(
  repo: Repository,
  pathspecs: string[] = [],
  isWanted: (path: RawPath) => boolean = () => true,
): Promise<IndexEntry[]> {
  const entries: IndexEntry[] = [];
  const args = ['ls-files', '--stage', '-v', '-z', '--', ...pathspecs];
  for (const record of await repo.rawRecords(args, { isReusable: true })) {
    const tab = record.indexOf('\t');
    const path = record.slice(tab + 1);
    if (record[0] === 'H' && !isWanted(path)) continue;
    const [tag = '', mode = '', id = '', stage = ''] = record.slice(0, tab).split(' ');
    entries.push({ path, mode, id, stage, assumeUnchanged: tag >= 'a', skipWorktree: /s/i.test(tag) });
  }
  return entries;
}

/** The entries that git was told not to compare with their files. */
export const flaggedEntries = async (repo: Repository, pathspecs: string[] = []): Promise<IndexEntry[]> =>
  (await readIndex(repo, pathspecs, () => false)).filter(
    (entry) => entry.assumeUnchanged || entry.skipWorktree,
  );

/** The ids that regular files would get if they were staged. */
export async function idsIfStaged(
  repo: Repository,
  paths: RawPath[],
): Promise<Map<RawPath, string | undefined>> {
  const input = quotedLines(paths);
  const ids = input ? await repo.query(['hash-object', '--stdin-paths'], { input, withFilters: true }) : '';
  return new Map(ids.split('\n').map((id, at) => [paths[at] ?? '', id]));
}

/** The files with edits that no status shows, and that a stash or reset would drop without a word. */
export async function hiddenEdits(repo: Repository, pathspecs: string[] = []): Promise<RawPath[]> {
  const stat = statsIn(repo.root);
  const flagged = (await flaggedEntries(repo, pathspecs)).filter(
    ({ path, skipWorktree }) => !skipWorktree && stat(path)?.isFile(),
  );
  const ids = await idsIfStaged(
    repo,
    flagged.map(({ path }) => path),
  );
  return flagged.filter(({ path, id }) => ids.get(path) !== id).map(({ path }) => path);
}

export async function refuseHiddenEdits(repo: Repository, pathspecs?: string[]): Promise<void> {
  refuse(
    'the edits to these files, which are marked assume-unchanged and so go into no stash',
    await hiddenEdits(repo, pathspecs),
    'Stash the other files by their "paths", or ask the user to run git update-index --no-assume-unchanged.',
  );
}

/** What stands in the way of `incoming`. Throws if any of it is an ignored file or a repository. */
export async function findObstacles(
  repo: Repository,
  incoming: Incoming[],
  index: IndexEntry[],
  verified?: Set<RawPath>,
): Promise<RawPath[]> {
  const fold = (path: RawPath) => (repo.layout.ignoresCase ? path.toLowerCase() : path);
  const modes = new Map(index.map(({ path, mode }) => [fold(path), mode]));
  const stat = statsIn(repo.root);
  const [files, repositories] = [new Set<RawPath>(), new Set<RawPath>()];
  const visit = (path: RawPath): void => {
    if (!stat(path)?.isDirectory()) {
      if (stat(path) && !verified?.has(path) && (modes.get(fold(path)) ?? SUBMODULE_MODE) === SUBMODULE_MODE)
        files.add(path);
    } else if (stat(`${path}/.git`)) repositories.add(path);
    else for (const name of readdirSync(onDisk(repo.root, path), 'latin1')) visit(`${path}/${name}`);
  };
  for (const { path, isSubmodule } of incoming.filter(({ isDeleted }) => !isDeleted)) {
    for (const parent of parentsOf(path)) {
      const isOurSubmodule = modes.get(fold(parent)) === SUBMODULE_MODE && stat(`${parent}/.git`);
      if (isOurSubmodule || !stat(parent)?.isDirectory()) visit(parent);
    }
    if (!isSubmodule || !stat(path)?.isDirectory()) visit(path);
  }
  refuse('these submodules or nested repositories', [...repositories], 'Ask the user to move them away.');
  refuse(
    'these ignored files, of which git has no copy',
    await ignoredAmong(repo, [...files]),
    'Move or rename them, then retry.',
  );
  return [...files];
}

/** Throws if writing `incoming` would destroy something. Returns the paths to record that a status does not show. */
export async function guard(
  repo: Repository,
  incoming: Incoming[],
  { mayReplace, discards, verified }: GuardOptions,
): Promise<RawPath[]> {
  if (incoming.length === 0 && !discards) return [];
  const stat = statsIn(repo.root);
  const written = new Set(incoming.map(({ path }) => path));
  const near = new Set([...written].flatMap((path) => [...parentsOf(path), path]));
  const needsAll = repo.layout.ignoresCase || [...written].some((path) => stat(path)?.isDirectory());
  const index = await readIndex(repo, [], (path) => needsAll || near.has(path));
  const untracked = await findObstacles(repo, incoming, index, verified);
  refuse(
    'these untracked files',
    untracked.filter((path) => !mayReplace?.(path)),
    'Move them away, or keep them with git_stash and "include_untracked": true.',
  );
  const tracked = new Set(index.map(({ path }) => path));
  const hidden = index.filter(
    ({ path, assumeUnchanged, skipWorktree }) =>
      (assumeUnchanged || (skipWorktree && stat(path))) && (discards || written.has(path)),
  );
  const added = incoming
    .filter(({ path, isDeleted }) => !isDeleted && !tracked.has(path))
    .map(({ path }) => path);
  return [...untracked, ...added, ...hidden.map(({ path }) => path)];
}

export async function ignoredAmong(repo: Repository, paths: RawPath[]): Promise<RawPath[]> {
  if (paths.length === 0) return [];
  // With ./ in front, a name that starts with a colon is not read as a pathspec.
  const input = nulSeparated(paths.map((path) => `./${path}`));
  const args = ['check-ignore', '--no-index', '-z', '--stdin'];
  return (await repo.rawRecords(args, { input, accept: (status) => status === 1 })).map((path) =>
    path.slice(2),
  );
}

function refuse(what: string, paths: RawPath[], advice: string): void {
  if (paths.length === 0) return;
  const listed = indentedList(paths.map(showRawPath));
  throw new UserError(`No file was changed, because this would overwrite ${what}:\n${listed}\n${advice}`);
}
