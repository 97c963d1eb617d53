import { counted, cutAtLine, fitResult } from '@plumbline-mcp/kit';
import { asPathspecs, asRevision, literal } from '../access/arguments.ts';
import type { Repository } from '../access/repository.ts';
import { GitFailure } from '../git/failure.ts';
import { NEWLINE } from '../git/output.ts';
import { type PageRequest, pageOfRows, type Row, reserving } from '../results/pages.ts';
import { pageOfPatch } from '../results/patch-pages.ts';
import { lines, showPath } from '../results/text.ts';
import { unknownRevision } from './head.ts';
import { pathNotices, untrackedNotice } from './path-notices.ts';

/** Whatever the config says: no outside program, no colour, and git's own form. */
export const PLAIN_DIFF = [
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--find-renames',
  '--submodule=short',
  '--ignore-submodules=dirty',
];

/** Git keeps the number in 32 bits. */
export const unified = (contextLines: number): string => `--unified=${Math.min(contextLines, 1e8)}`;

export interface DiffView {
  context_lines?: number;
  paths?: string[] | undefined;
  stat?: boolean | undefined;
  ignore_whitespace?: boolean | undefined;
}

/** The two sides: the index and the work tree, HEAD and the index, or what a revision or range names. */
export type Sides = 'unstaged' | 'staged' | { target: string };

export async function diffPage(
  repo: Repository,
  sides: Sides,
  view: DiffView,
  page: PageRequest,
): Promise<string> {
  if (typeof sides === 'string') repo.requireWorkTree();
  try {
    const readsWorkTree =
      typeof sides === 'string' ? sides === 'unstaged' : !/\.\.|\^[!-]/.test(sides.target);
    const [text, untracked] = await Promise.all([
      compare(repo, sides, view, page),
      readsWorkTree && !page.cursor && !view.paths?.length && untrackedNotice(repo),
    ]);
    const notice = untracked || (page.cursor ? '' : await pathNotices(repo, view.paths, text));
    return notice
      ? (await compare(repo, sides, view, reserving(page, `${notice}\n`))).replace(
          '\n',
          () => `\n${notice}\n`,
        )
      : text;
  } catch (error) {
    const isUnknown = error instanceof GitFailure && error.message.includes('bad revision');
    throw isUnknown && typeof sides !== 'string' ? await unknownRevision(repo, sides.target) : error;
  }
}

async function compare(
  repo: Repository,
  sides: Sides,
  { context_lines = 3, paths, stat, ignore_whitespace }: DiffView,
  page: PageRequest,
): Promise<string> {
  const { heading, selectors } = interpret(sides);
  const request = reserving(page, heading);
  const diff = (options: string[], pathspecs = asPathspecs(repo, paths)): string[] => [
    ...['diff', ...PLAIN_DIFF, '--src-prefix=a/', '--dst-prefix=b/'],
    ...(ignore_whitespace ? ['--ignore-all-space'] : []),
    ...[...options, ...selectors, '--', ...pathspecs],
  ];
  const statArgs = diff(['--numstat', '-z']);
  const files = async (): Promise<FileStat[]> => dropUntouched(repo, await readStat(repo, statArgs), diff);
  if (stat) return heading + (await statPage(await files(), [repo.root, statArgs], request));

  const args = diff([unified(context_lines)]);
  const summarise = async (room: PageRequest) => statSummary(await files(), room);
  return heading + (await repo.read(args, (out) => pageOfPatch(out, [repo.root, args], request, summarise)));
}

function interpret(sides: Sides): { heading: string; selectors: string[] } {
  if (sides === 'unstaged') return { heading: 'Unstaged changes:\n', selectors: [] };
  if (sides === 'staged') return { heading: 'Staged changes:\n', selectors: ['--cached'] };
  return { heading: `Diff with ${sides.target}:\n`, selectors: [asRevision(sides.target, 'target')] };
}

interface FileStat {
  path: string;
  from?: string | undefined;
  /** Both are NaN for a binary file. */
  added: number;
  removed: number;
}

/** Runs a command that has `--numstat -z`. */
export async function readStat(repo: Repository, args: string[]): Promise<FileStat[]> {
  return parseStat(await repo.list(args));
}

const MAX_FILES_IN_LOG = 50;

/** One commit's stat in a log: its first files, then the total. */
export function statLines(records: string[]): string[] {
  const files = parseStat(records);
  const rest =
    files.length > MAX_FILES_IN_LOG
      ? [` … and ${files.length - MAX_FILES_IN_LOG} more, which git_show lists`]
      : [];
  return files.length === 0
    ? []
    : [...files.slice(0, MAX_FILES_IN_LOG).map((file) => toRow(file).text), ...rest, ` ${totalOf(files)}`];
}

function parseStat(records: string[]): FileStat[] {
  // A conflicted file is listed twice, and its second record is the one with the counts.
  const files = new Map<string, FileStat>();
  for (let index = 0; index < records.length; index++) {
    const [, added, removed, name] = /^\n?(\S+)\t(\S+)\t(.*)$/s.exec(records[index] ?? '') ?? [];
    if (name === undefined) continue;
    const from = name === '' ? records[++index] : undefined;
    const path = name || (records[++index] ?? '');
    files.set(path, { path, from, added: Number(added), removed: Number(removed) });
  }
  return [...files.values()];
}

const MAX_BINARIES_CHECKED = 500;

/** Reads leave the index unrefreshed, and then `--numstat` lists a binary file that only has a new time. */
async function dropUntouched(
  repo: Repository,
  files: FileStat[],
  diff: (options: string[], pathspecs: string[]) => string[],
): Promise<FileStat[]> {
  const doubtful = files.filter(({ added, from }) => Number.isNaN(added) && from === undefined);
  const untouched = new Set<FileStat>();
  for (let start = 0; start < doubtful.length; start += MAX_BINARIES_CHECKED) {
    const batch = doubtful.slice(start, start + MAX_BINARIES_CHECKED);
    const pathspecs = literal(batch.map(({ path }) => path));
    const printed = new Set(await repo.list(diff(['--numstat', '--patch'], pathspecs), NEWLINE));
    for (const file of batch) {
      const { path } = file;
      const hasPatch = printed.has(`diff --git a/${path} b/${path}`) || printed.has(`diff --cc ${path}`);
      if (printed.has(`-\t-\t${path}`) && !hasPatch) untouched.add(file);
    }
  }
  return files.filter((file) => !untouched.has(file));
}

export async function statPage(files: FileStat[], query: unknown, request: PageRequest): Promise<string> {
  const total = totalOf(files);
  const listing = { query, noun: 'files', total: files.length };
  return lines(total, await pageOfRows(files.map(toRow), listing, reserving(request, `${total}\n`)));
}

/** As much of the stat as there is room for, to open a patch of several pages. */
export async function statSummary(files: FileStat[], room: PageRequest): Promise<string> {
  const total = totalOf(files);
  const rest = (amount: number): string => ` … and ${amount} more, which "stat": true lists`;
  return fitResult(room.budget, (budget) => {
    const rows = files.slice(0, budget.limit).map((file) => `${toRow(file).text}\n`);
    const shown = cutAtLine(budget, rows.join('')).split('\n').slice(0, -1);
    return `${lines(total, shown.join('\n'), shown.length < files.length && rest(files.length - shown.length))}\n`;
  });
}

function toRow({ path, from, added, removed }: FileStat): Row {
  const name = from === undefined ? showPath(path) : `${showPath(from)} => ${showPath(path)}`;
  return { key: path, text: ` ${name} | ${Number.isNaN(added) ? 'binary' : `+${added} -${removed}`}` };
}

function totalOf(files: FileStat[]): string {
  const sum = (field: 'added' | 'removed'): number =>
    files.reduce((all, file) => all + (file[field] || 0), 0);
  const counts = `${counted(sum('added'), 'insertion')}(+), ${counted(sum('removed'), 'deletion')}(-)`;
  return `${counted(files.length, 'file')} changed, ${counts}`;
}
