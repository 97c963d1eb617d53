import { readdirSync } from 'node:fs';
import { UserError } from '@plumbline-mcp/kit';
import type { Repository } from '../access/repository.ts';
import { indentedList } from '../results/text.ts';
import { nulSeparated, onDisk, parentsOf, type RawPath, showRawPath, statsIn } from './disk.ts';

// Git treats an ignored file as disposable, and some of its commands treat untracked files and submodules so too.
// Before a command writes the work tree, incoming.ts works out the paths that it may write, and the guard looks at
// what stands there: a file that the index lacks, a file where a folder goes, or a folder where a file goes.

export const SUBMODULE_MODE = '160000';

/** A path that a command may write. */
export interface Incoming {
  path: RawPath;
  isSubmodule?: boolean;
}

export interface GuardOptions {
  /** The untracked files that the caller has asked to replace. Ignored files never are. */
  mayReplace?(path: RawPath): boolean;
  /** Whether the command overwrites edits to tracked files, where most commands refuse to. */
  discards?: boolean;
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

export async function readIndex(repo: Repository, pathspecs: string[] = []): Promise<IndexEntry[]> {
  return (await repo.rawRecords(['ls-files', '--stage', '-v', '-z', '--', ...pathspecs])).map((record) => {
    const tab = record.indexOf('\t');
    const [tag = '', mode = '', id = '', stage = ''] = record.slice(0, tab).split(' ');
    const flags = { assumeUnchanged: tag >= 'a', skipWorktree: tag === 'S' || tag === 's' };
    return { path: record.slice(tab + 1), mode, id, stage, ...flags };
  });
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
  for (const { path, isSubmodule } of incoming) {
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
  const index = await readIndex(repo);
  const untracked = await findObstacles(repo, incoming, index, verified);
  refuse(
    'these untracked files',
    untracked.filter((path) => !mayReplace?.(path)),
    'Move them away, or keep them with git_stash and "include_untracked": true.',
  );
  const tracked = new Set(index.map(({ path }) => path));
  const written = new Set(incoming.map(({ path }) => path));
  const stat = statsIn(repo.root);
  const hidden = index.filter(
    ({ path, assumeUnchanged, skipWorktree }) =>
      (assumeUnchanged || (skipWorktree && stat(path))) && (discards || written.has(path)),
  );
  const added = [...written].filter((path) => !tracked.has(path));
  return [...untracked, ...added, ...hidden.map(({ path }) => path)];
}

async function ignoredAmong(repo: Repository, paths: RawPath[]): Promise<RawPath[]> {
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
