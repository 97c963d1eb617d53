import type { Repository } from '../access/repository.ts';
import { type Head, type Operation, operationIn, readHead } from './head.ts';
import { inSubmodule, submodulesOf } from './submodules.ts';

export const AREAS = ['staged', 'conflicts', 'unstaged', 'untracked'] as const;
export type Area = (typeof AREAS)[number];

export interface Entry {
  area: Area;
  path: string;
  /** In git's words, such as `new file` or `deleted by them`. */
  change: string;
  from?: string | undefined;
}

export interface Status extends Head {
  upstream?: string;
  /** Both are undefined if the upstream is gone. */
  ahead?: number;
  behind?: number;
  operation?: Operation | undefined;
  entries: Entry[];
}

const CHANGES: Record<string, string> = {
  M: 'modified',
  A: 'new file',
  D: 'deleted',
  R: 'renamed',
  C: 'copied',
  T: 'typechange',
  U: 'unmerged',
};

const CONFLICTS: Record<string, string> = {
  UU: 'both modified',
  AA: 'both added',
  DD: 'both deleted',
  AU: 'added by us',
  UA: 'added by them',
  DU: 'deleted by us',
  UD: 'deleted by them',
};

/** How many fields come before the path, in each kind of porcelain v2 record. */
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, '2': 9, u: 10, '?': 1, '!': 1 };

/** Git would look inside submodules under their own config, whose programs are not switched off. */
const STATUS = ['status', '--porcelain=v2', '-z', '--branch', '--find-renames', '--ignore-submodules=dirty'];

export async function readStatus(repo: Repository, pathspecs: string[] = []): Promise<Status> {
  if (repo.layout.isBare) return { ...(await readHead(repo)), entries: [] };
  const status = parse(await repo.list([...STATUS, '--untracked-files=normal', '--', ...pathspecs]));
  const entries = await withSubmodules(repo, status.entries, pathspecs);
  entries.sort((a, b) => AREAS.indexOf(a.area) - AREAS.indexOf(b.area));
  return { ...status, entries, operation: await operationIn(repo) };
}

export async function trackedChanges(repo: Repository, pathspecs: string[] = []): Promise<Entry[]> {
  if (repo.layout.isBare) return [];
  return parse(await repo.list([...STATUS, '--untracked-files=no', '--', ...pathspecs])).entries;
}

function parse(records: string[]): Status {
  const status: Status = { branch: undefined, commit: undefined, entries: [] };
  for (let index = 0; index < records.length; index++) {
    const fields = (records[index] ?? '').split(' ');
    const [kind = '', code = ''] = fields;
    if (kind === '#') {
      readHeader(status, fields);
      continue;
    }
    const path = fields.slice(FIELDS_BEFORE_PATH[kind]).join(' ');
    const from = kind === '2' ? records[++index] : undefined;
    const add = (area: Area, change: string | undefined): void => {
      const isMove = change === 'renamed' || change === 'copied';
      if (change) status.entries.push({ area, path, change, from: isMove ? from : undefined });
    };
    if (kind === 'u') add('conflicts', CONFLICTS[code]);
    else if (kind === '?' || kind === '!') add('untracked', 'untracked');
    else {
      add('staged', CHANGES[code.charAt(0)]);
      add('unstaged', CHANGES[code.charAt(1)]);
    }
  }
  return status;
}

function readHeader(status: Status, [, name, value = '', second]: string[]): void {
  if (name === 'branch.oid' && value !== '(initial)') status.commit = value;
  if (name === 'branch.head' && value !== '(detached)') status.branch = value;
  if (name === 'branch.upstream') status.upstream = value;
  if (name === 'branch.ab') [status.ahead, status.behind] = [Number(value), Math.abs(Number(second))];
}

/** Adds the changes inside submodules, and leaves out what their `ignore` settings do. */
async function withSubmodules(repo: Repository, found: Entry[], pathspecs: string[]): Promise<Entry[]> {
  let entries = found;
  for (const { path, ignore } of await submodulesOf(repo, pathspecs)) {
    const isItsEntry = (entry: Entry): boolean => entry.path === path && entry.area !== 'staged';
    if (ignore === 'all')
      entries = entries.filter((entry) => !isItsEntry(entry) || entry.area === 'conflicts');
    if (ignore === 'all' || ignore === 'dirty' || entries.some(isItsEntry)) continue;
    const inside = await inSubmodule(repo, path, readStatus);
    if (inside?.entries.some(({ area }) => area !== 'untracked' || ignore !== 'untracked')) {
      entries.push({ area: 'unstaged', path, change: 'modified' });
    }
  }
  return entries;
}
