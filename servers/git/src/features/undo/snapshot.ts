import { readdirSync, readFileSync, readlinkSync, type Stats, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from '../../domain/access/repository.ts';
import type { FileState, Pairs } from '../../domain/changing/recording.ts';
import { stagedRecords } from '../../domain/changing/staging.ts';
import {
  nulSeparated,
  onDisk,
  parentsOf,
  quotedLines,
  type RawPath,
  statsIn,
} from '../../domain/guard/disk.ts';
import { flaggedEntries, SUBMODULE_MODE } from '../../domain/guard/guard.ts';
import { findObject, readHead } from '../../domain/reading/head.ts';
import { readRef, usesReftable } from '../../domain/reading/refs.ts';
import { seal } from './objects.ts';

// A snapshot holds only what no commit does: the index where it differs from HEAD, and the files where they differ
// from the index. Its size follows the uncommitted work, not the repository.

const MAX_FILE_BYTES = 256 * 1024 * 1024;
export const INTENT_TO_ADD = 'intent-to-add';
export const SYMLINK_MODE = 0o120000;

export type Flag = 'assume-unchanged' | 'skip-worktree';

export interface RefsSnapshot {
  /** Undefined when HEAD is detached. */
  branch?: string | undefined;
  commit?: string | undefined;
  refs: Pairs<string>;
  /** Newest first, each as its id and message. */
  stashes: string[];
  /** The files in which git keeps an unfinished merge, rebase, cherry-pick or revert. */
  operation: Pairs<string>;
}

export interface Snapshot extends RefsSnapshot {
  /** Each path's entries as `mode id stage`. Undefined if the step left the index alone. */
  index?: Pairs<string[]> | undefined;
  /** Undefined if the step left the work tree alone. */
  files?: Pairs<FileState> | undefined;
  /** The flags of the index entries that the step changed. Format 1 has none. */
  flags?: Pairs<Flag> | undefined;
  /** The settings of branches and remotes that the step changed. */
  config?: Pairs<string> | undefined;
}

/** Files in most repositories, but refs in one that uses reftable. */
export const OPERATION_REFS = ['CHERRY_PICK_HEAD', 'REVERT_HEAD', 'REBASE_HEAD', 'MERGE_AUTOSTASH'];
export const OPERATION_FILES = [
  ...OPERATION_REFS,
  ...[
    'MERGE_HEAD',
    'MERGE_MSG',
    'MERGE_MODE',
    'MERGE_RR',
    'SQUASH_MSG',
    'rebase-merge',
    'rebase-apply',
    'sequencer',
  ],
];

/** HEAD and its branch, the operation in progress, and the refs with these `names`, or else all. */
export async function snapshotRefs(repo: Repository, names?: string[]): Promise<RefsSnapshot> {
  const head = await readHead(repo);
  const all: Pairs<string> = [];
  if (names) {
    for (const name of new Set([...names, ...(head.branch ? [`refs/heads/${head.branch}`] : [])])) {
      const id = name.startsWith('refs/') && (await readRef(repo, name));
      if (id) all.push([name, id]);
    }
  } else {
    const listing = await repo.query(['for-each-ref', '--format=%(objectname) %(refname) %(symref)']);
    for (const [, id = '', name = ''] of listing.matchAll(/^(\w+) ([^ ]+) $/gm)) all.push([name, id]);
  }
  const refs = all.filter(([name]) => name !== 'refs/stash');
  const hasStash = refs.length < all.length;
  const stashes = hasStash ? await repo.list(['log', '-g', '-z', '--format=%H %gs', 'refs/stash', '--']) : [];
  if (usesReftable(repo)) {
    const ids = await Promise.all(OPERATION_REFS.map((name) => findObject(repo, name)));
    for (const [at, name] of OPERATION_REFS.entries()) if (ids[at]) refs.push([name, ids[at]]);
  }
  return {
    ...head,
    refs,
    stashes,
    operation: OPERATION_FILES.flatMap((name) => readAll(repo.layout.gitDir, name)),
  };
}

function readAll(gitDir: string, name: string): Pairs<string> {
  const path = join(gitDir, name);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory())
    return readdirSync(path)
      .sort()
      .flatMap((child) => readAll(gitDir, `${name}/${child}`));
  return stats?.isFile() ? [[name, readFileSync(path, 'latin1')]] : [];
}

/** The index entries that differ from HEAD, and the tracked files that differ from the index. */
export async function snapshotIndex(
  repo: Repository,
): Promise<{ index: Pairs<string[]>; modified: RawPath[] }> {
  const index: Pairs<string[]> = [];
  const modified: RawPath[] = [];
  const options = [
    '--porcelain=v2',
    '-z',
    '--no-renames',
    '--untracked-files=no',
    '--ignore-submodules=dirty',
  ];
  const reading = { withFilters: true, isReusable: true };
  for (const record of repo.layout.isBare ? [] : await repo.rawRecords(['status', ...options], reading)) {
    const [kind, code = '', , ...fields] = record.split(' ');
    if (kind === '#') continue;
    const path = fields.slice(kind === 'u' ? 7 : 5).join(' ');
    const entries =
      kind === 'u'
        ? [0, 1, 2].map((at) => `${fields[at]} ${fields[at + 4]} ${at + 1}`)
        : [`${fields[1]} ${fields[4]} 0`];
    if (kind === '1' && code[1] === 'A') index.push([path, [INTENT_TO_ADD]]);
    else if (code[0] !== '.') index.push([path, entries.filter((entry) => !entry.startsWith('000000'))]);
    if (code[1] !== '.' && fields[kind === 'u' ? 3 : 2] !== SUBMODULE_MODE) modified.push(path);
  }
  return { index, modified };
}

/** The same index entries, without the time it takes to look at every file. */
export async function snapshotStaged(repo: Repository): Promise<Pairs<string[]>> {
  const records = await stagedRecords(repo);
  // Only a status tells the sides of a conflict, or an empty file from one that is only intended.
  if (!records || records.some((record) => /^:.*( U| (e69de29bb2|473a0f4c3b)\w+ \w)$/.test(record))) {
    return (await snapshotIndex(repo)).index;
  }
  return records.flatMap((record, at): Pairs<string[]> => {
    const [, mode, , id, status] = record.split(' ');
    return at % 2 === 0 ? [[records[at + 1] ?? '', status === 'D' ? [] : [`${mode} ${id} 0`]]] : [];
  });
}

/** Older merge strategies leave one side of a conflict in an untracked file such as `name~HEAD`. */
export function conflictCopies(root: string, index: Pairs<string[]>, since: number): RawPath[] {
  const conflicted = index.filter(([, entries]) => isConflict(entries));
  const stat = statsIn(root);
  return [...new Set(conflicted.flatMap(([path]) => [...parentsOf(path), path]))].flatMap((path) => {
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    const names =
      !folder || stat(folder.slice(0, -1))?.isDirectory() ? readdirSync(onDisk(root, folder), 'latin1') : [];
    return names
      .map((name) => folder + name)
      .filter((other) => other.startsWith(`${path}~`) && (stat(other)?.ctimeMs ?? 0) >= since);
  });
}

/**
 * With `stores`, the contents go into the object store; otherwise they are only hashed. `hashed` remembers ids, so that
 * a second snapshot reads only the files that have changed.
 */
export async function snapshotFiles(
  repo: Repository,
  paths: RawPath[],
  stores: boolean,
  hashed = new Map<string, string>(),
): Promise<Pairs<FileState>> {
  const stat = statsIn(repo.root);
  const hash = ['hash-object', '--no-filters'];
  const store = stores ? ['-w'] : [];
  const states = new Map<RawPath, FileState>();
  const regular: [RawPath, Stats][] = [];
  for (const path of new Set(paths)) {
    const stats = stat(path);
    if (stats?.isSymbolicLink()) {
      const input = readlinkSync(onDisk(repo.root, path), 'buffer');
      states.set(path, {
        mode: SYMLINK_MODE,
        id: await repo.query([...hash, ...store, '--stdin'], { input }),
      });
    } else if (!stats?.isFile()) states.set(path, null);
    else if (hashed.has(fingerprint(stats)))
      states.set(path, { mode: stats.mode, id: hashed.get(fingerprint(stats)) ?? '' });
    else if (stats.size <= MAX_FILE_BYTES) regular.push([path, stats]);
    else states.set(path, { mode: stats.mode, id: `${stats.size} ${stats.mtimeMs}`, isTooLarge: true });
  }
  const filtered = await underFilter(repo, stores ? regular.map(([path]) => path) : []);
  for (const isFiltered of [false, true]) {
    const files = regular.filter(([path]) => filtered.has(path) === isFiltered);
    if (files.length === 0) continue;
    const input = quotedLines(files.map(([path]) => path));
    const ids = (await repo.query([...hash, ...(isFiltered ? [] : store), '--stdin-paths'], { input })).split(
      '\n',
    );
    for (const [at, [path, stats]] of files.entries()) {
      const state: FileState = { mode: stats.mode, id: ids[at] ?? '' };
      if (isFiltered) {
        const input = seal(repo, await readFile(onDisk(repo.root, path)));
        state.sealed = await repo.query([...hash, '-w', '--stdin'], { input });
      }
      states.set(path, state);
      // A file system that counts whole seconds can hide a change.
      if (stats.mtimeMs % 1000 !== 0) hashed.set(fingerprint(stats), state.id);
    }
  }
  return [...states];
}

async function underFilter(repo: Repository, paths: RawPath[]): Promise<Set<RawPath>> {
  if (paths.length === 0) return new Set();
  const records = await repo.rawRecords(['check-attr', '-z', '--stdin', 'filter'], {
    input: nulSeparated(paths),
  });
  return new Set(paths.filter((_, at) => !/^(unspecified|unset)$/.test(records[3 * at + 2] ?? '')));
}

/** Compares the content, the type and the executable bit. */
export const isSameFile = (a: FileState, b: FileState): boolean =>
  a?.id === b?.id && (((a?.mode ?? 0) ^ (b?.mode ?? 0)) & 0o170100) === 0;

export const isConflict = (entries: string[] = []): boolean => / [123]$/.test(entries[0] ?? '');

const fingerprint = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => [ino, size, mtimeMs, ctimeMs].join();

/** The `branch.*` and `remote.*` settings in the text of a config file. */
export async function branchSettings(repo: Repository, input: string): Promise<Pairs<string>> {
  const listing = await repo.query(['config', '--file=-', '-z', '--list'], { input });
  return [...listing.matchAll(/(?<=^|\0)((?:branch|remote)\.[^\n\0]*)\n([^\0]*)/g)].map(
    ([, key = '', value = '']) => [key, value],
  );
}

/** The names whose values differ. A name may have several values. */
export function differing<Value>(a: Pairs<Value> = [], b: Pairs<Value> = []): string[] {
  const [left, right] = [a, b].map((pairs) => {
    const values = new Map<string, string>();
    for (const [name, value] of pairs) values.set(name, (values.get(name) ?? '') + JSON.stringify(value));
    return values;
  });
  return [...new Set([...a, ...b].map(([name]) => name))].filter(
    (name) => left?.get(name) !== right?.get(name),
  );
}

export async function snapshotFlags(repo: Repository): Promise<Pairs<Flag>> {
  return (await flaggedEntries(repo)).flatMap(
    ({ path, assumeUnchanged, skipWorktree }): Pairs<Flag> => [
      ...(assumeUnchanged ? [[path, 'assume-unchanged'] satisfies [string, Flag]] : []),
      ...(skipWorktree ? [[path, 'skip-worktree'] satisfies [string, Flag]] : []),
    ],
  );
}
