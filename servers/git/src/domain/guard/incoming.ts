import { join, posix } from 'node:path';
import { contentOf } from '../access/layouts.ts';
import type { Repository } from '../access/repository.ts';
import { NEWLINE } from '../git/output.ts';
import { findObject } from '../reading/head.ts';
import type { Incoming } from './disk.ts';
import { SUBMODULE_MODE } from './guard.ts';

// The paths that each kind of command may write.

const RAW = ['--raw', '-r', '-z', '--ignore-submodules=dirty'];

interface Change {
  oldMode: string;
  oldId: string;
  newMode: string;
  status: string;
  from: string;
  path: string;
}

async function changes(
  repo: Repository,
  [command = '', ...args]: string[],
  input?: string,
): Promise<Change[]> {
  const records = await repo.rawRecords([command, ...RAW, ...args], { input });
  const found: Change[] = [];
  for (let at = 0; at < records.length; ) {
    const [oldMode = '', newMode = '', oldId = '', , status = ''] = (records[at++] ?? '').slice(1).split(' ');
    const from = records[at++] ?? '';
    found.push({
      oldMode,
      oldId,
      newMode,
      status,
      from,
      path: status.startsWith('R') ? (records[at++] ?? '') : from,
    });
  }
  return found;
}

const sideOf = (found: Change[], side: 'oldMode' | 'newMode'): Incoming[] =>
  found.map((change) => ({
    path: change.path,
    isSubmodule: change[side] === SUBMODULE_MODE,
    isDeleted: change[side] === '000000',
  }));

export const leaving = (leaves: 'edited' | 'alone', incoming: Incoming[]): Incoming[] =>
  incoming.map((each) => ({ ...each, leaves }));

/** The paths in which two commits differ. Before the first commit there is none. */
export async function changedBetween(repo: Repository, a?: string, b?: string): Promise<string[]> {
  if (a === b) return [];
  const found = a && b ? await changes(repo, ['diff-tree', a, b, '--']) : await filesOf(repo, a ?? b ?? '');
  return found.map(({ path }) => path);
}

export async function filesOf(repo: Repository, tree: string): Promise<Incoming[]> {
  return (await repo.rawRecords(['ls-tree', '-r', '-z', tree])).map((record) => ({
    path: record.slice(record.indexOf('\t') + 1),
    isSubmodule: record.startsWith(SUBMODULE_MODE),
  }));
}

/** Going from HEAD to a commit. */
export async function writtenByCheckout(repo: Repository, commit: string): Promise<Incoming[]> {
  if (!(await findObject(repo, 'HEAD'))) return filesOf(repo, commit);
  return sideOf(await changes(repo, ['diff-tree', 'HEAD', commit, '--']), 'newMode');
}

/** Overwriting the work tree from a commit, or else from the index. Includes the files that it deletes. */
export async function writtenByReset(
  repo: Repository,
  commit: string | undefined,
  pathspecs: string[] = [],
): Promise<Incoming[]> {
  const found = await changes(repo, [
    ...(commit ? ['diff-index', commit] : ['diff-files']),
    '--',
    ...pathspecs,
  ]);
  return found.map(({ path, oldMode, oldId, newMode }) => ({
    path,
    id: commit && oldId,
    isSubmodule: (oldMode === '000000' ? newMode : oldMode) === SUBMODULE_MODE,
  }));
}

/** Only what the other side changed: a file that it merely still has is not written. */
export async function writtenByMerge(repo: Repository, commit: string): Promise<Incoming[]> {
  const bases = await mergeBases(repo, commit);
  if (bases.length === 0) return writtenByCheckout(repo, commit);
  const theirs = await Promise.all(bases.map((base) => changes(repo, ['diff-tree', base, commit, '--'])));
  return [...sideOf(theirs.flat(), 'newMode'), ...(await writtenByFolderRenames(repo, commit, bases))];
}

/** Applying or reverting commits one by one, so a file counts even if a later commit removes it. */
export async function writtenByReplay(
  repo: Repository,
  commits: string[],
  reverts = false,
): Promise<Incoming[]> {
  if (commits.length === 0) return [];
  const args = ['diff-tree', '--stdin', '--no-commit-id', '--root', '-m'];
  return sideOf(await changes(repo, args, `${commits.join('\n')}\n`), reverts ? 'oldMode' : 'newMode');
}

/** When one side renames a folder, git moves the other side's new files along, to paths that no commit has. */
export async function writtenByFolderRenames(
  repo: Repository,
  commit: string,
  bases?: string[],
): Promise<Incoming[]> {
  const [base] = bases ?? (await mergeBases(repo, commit));
  if (!base) return [];
  const [ours = [], theirs = []] = await Promise.all(
    ['HEAD', commit].map((tip) => changes(repo, ['diff-tree', '--find-renames', base, tip, '--'])),
  );
  const moved = (renaming: Change[], adding: Change[]): Incoming[] => {
    const renames = renaming.filter(({ from, path }) => from.includes('/') && from !== path);
    const folders = new Map(renames.map(({ from, path }) => [posix.dirname(from), posix.dirname(path)]));
    const added = adding.filter(({ status }) => /^[AR]/.test(status));
    return [...folders].flatMap(([from, to]) =>
      added
        .filter(({ path }) => path.startsWith(`${from}/`))
        .map(({ path }) => ({ path: posix.join(to, path.slice(from.length)) })),
    );
  };
  return [...moved(ours, theirs), ...moved(theirs, ours)];
}

/** Applying a stash, whose third parent holds its untracked files. */
export async function writtenByStash(repo: Repository, stash: string): Promise<Incoming[]> {
  const tracked = sideOf(await changes(repo, ['diff-tree', `${stash}^`, stash, '--']), 'newMode');
  const untracked = await findObject(repo, `${stash}^3`);
  const paths = new Set(tracked.map(({ path }) => path));
  const renamed = (
    await changes(repo, ['diff-index', '--cached', '--find-renames', `${stash}^`, '--'])
  ).filter(({ from, path }) => from !== path && paths.has(from));
  const others = untracked ? await filesOf(repo, untracked) : [];
  return leaving('edited', [...tracked, ...sideOf(renamed, 'newMode'), ...others]);
}

const stateOf = (repo: Repository, ...names: string[]): string | undefined =>
  names.map((name) => contentOf(join(repo.layout.gitDir, name))?.trim()).find(Boolean);

/** Where the branch was when the rebase, cherry-pick or revert in progress began. */
export const originalHead = (repo: Repository): string | undefined =>
  stateOf(repo, 'rebase-merge/orig-head', 'rebase-apply/orig-head', 'sequencer/head');

/** The rest of the operation in progress. */
export async function writtenByContinuing(repo: Repository, reverts: boolean): Promise<Incoming[]> {
  const todo = stateOf(repo, 'rebase-merge/git-rebase-todo', 'sequencer/todo') ?? '';
  const named = [...todo.matchAll(/^[a-z]+ (?:-[cC] )?([\da-f]{4,64})\b/gm)].map(([, id]) => id);
  // The apply backend keeps patches instead of a list.
  const onto = stateOf(repo, 'rebase-apply/onto');
  const revisions = onto ? [`${onto}..${originalHead(repo)}`] : named;
  const input = revisions.map((revision) => `${revision}\n`).join('');
  const commits = input
    ? await repo.list(['rev-list', '--no-walk', '--ignore-missing', '--stdin'], NEWLINE, { input })
    : [];
  return [...(await writtenByReplay(repo, commits, reverts)), ...(await writtenByAutostash(repo))];
}

/** The changes that git set aside when the operation began, and applies at its end. */
export async function writtenByAutostash(repo: Repository): Promise<Incoming[]> {
  const stash = stateOf(repo, 'rebase-merge/autostash', 'rebase-apply/autostash', 'MERGE_AUTOSTASH');
  return stash ? writtenByStash(repo, stash) : [];
}

const mergeBases = (repo: Repository, commit: string): Promise<string[]> =>
  repo.list(['merge-base', '--all', 'HEAD', commit], NEWLINE, { accept: () => true });
