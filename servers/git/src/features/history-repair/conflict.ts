import { lstat, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeText, excerpt, UserError } from '@plumbline-mcp/kit';
import { asPath, literal, requireInWorkTree } from '../../domain/access/arguments.ts';
import type { Repository } from '../../domain/access/repository.ts';
import type { IndexEntry } from '../../domain/guard/guard.ts';
import { readBytes } from '../../domain/reading/file.ts';
import { operationIn, short } from '../../domain/reading/head.ts';
import { trackedChanges } from '../../domain/reading/status.ts';
import { type PageRequest, pageOfRows, type Row, reserving } from '../../domain/results/pages.ts';
import { indentedList, lines, showPath } from '../../domain/results/text.ts';

const SIDES = ['base', 'ours', 'theirs'] as const;
const CONTEXT_LINES = 3;
const MAX_SIDE_BYTES = 16 * 1024 * 1024;
const MAX_LINE_CHARS = 2000;

/** The conflicts of a file exactly as they are on disk, so that a block can be copied into an edit. */
export async function conflictPage(repo: Repository, given: string, request: PageRequest): Promise<string> {
  const path = asPath(repo, given);
  const stages = (await repo.list(['ls-files', '--unmerged', '-z', '--', ...literal([path])]))
    .filter((record) => record.slice(record.indexOf('\t') + 1) === path)
    .map((record) => record.split(/\s/, 3));
  if (stages.length === 0) throw await notInConflict(repo, path);

  const sides = SIDES.map((name, index) => {
    const [mode, id] = stages.find(([, , stage]) => Number(stage) === index + 1) ?? [];
    return { name, id, isSubmodule: mode === '160000', revision: `:${index + 1}` };
  });
  const opening = lines(
    `Conflict in ${showPath(path)}. git_show_file has each side whole, by its revision:`,
    ...sides.map(
      ({ name, id, revision }) => `${name}: ${id ? `"${revision}" (${short(id)})` : 'no such file'}`,
    ),
    (await operationIn(repo)) === 'rebase' && 'In a rebase, ours is the new base and theirs is your commit.',
  );
  const contents = await Promise.all(
    sides.map(({ id, isSubmodule }) => (isSubmodule ? undefined : textOf(repo, id))),
  );
  if (!contents.every((content) => content !== undefined)) {
    return `${opening}\nA side is binary, a submodule or over 16 MiB. Take one with git_restore and "side".`;
  }
  const longest = Math.min(MAX_LINE_CHARS, Math.floor(request.budget.limit / 5));
  const [onDisk, merged] = await Promise.all([
    linesOnDisk(repo, path),
    mergeFile(repo, contents, '--diff3').then(linesOf),
  ]);
  const marked = regionsOf(onDisk, (first, last) => `Lines ${first} to ${last}:`);
  const texts =
    marked.length > 0
      ? [...marked, ...(onDisk.some((line) => /^\|{7}/.test(line)) ? [] : basesOf(merged))]
      : regionsOf(merged, () => 'The file on disk has no conflict markers. The sides differ like this:');
  const rows = texts.map((text, index): Row => ({ key: `${index} ${text}`, text: excerpt(text, longest) }));
  const heading = request.cursor ? '' : `${opening}\n\n`;
  if (rows.length === 0)
    return `${heading}No lines clash: the conflict is over the file's name, mode or existence.`;
  const listing = { query: stages, noun: 'lines', total: rows.length };
  return heading + (await pageOfRows(rows, listing, reserving(request, heading)));
}

async function notInConflict(repo: Repository, path: string): Promise<UserError> {
  const others = (await trackedChanges(repo)).filter(({ area }) => area === 'conflicts');
  const listed = indentedList(others.map((entry) => showPath(entry.path)));
  return new UserError(
    `${excerpt(path)} is not in conflict. ${listed ? `These are:\n${listed}` : 'No file is.'}`,
  );
}

async function textOf(repo: Repository, id: string | undefined): Promise<Buffer | undefined> {
  if (id === undefined) return Buffer.alloc(0);
  const size = Number(await repo.query(['cat-file', '-s', id]));
  const bytes = size > MAX_SIDE_BYTES ? undefined : await readBytes(repo, { id, size });
  return bytes?.includes(0) ? undefined : bytes;
}

/** Git merges only files on disk this way. It runs no merge driver for it. */
async function mergeFile(repo: Repository, contents: Buffer[], style: string): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), 'plumbline-conflict-'));
  try {
    await Promise.all(SIDES.map((name, index) => writeFile(join(folder, name), contents[index] ?? '')));
    const order = ['ours', 'base', 'theirs'];
    const labels = order.flatMap((name) => ['-L', name]);
    const args = ['merge-file', '--stdout', style, ...labels, ...order.map((name) => join(folder, name))];
    // The exit status is the number of conflicts.
    return await repo.read(args, (output) => output.all(), { accept: (status) => status < 128 });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

const linesOf = (bytes: Buffer): string[] =>
  decodeText(bytes)
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);

/** Stores a conflicted file merged anew, with `side` winning only where lines clash. Undefined unless both sides are text. */
export async function favouring(
  repo: Repository,
  stages: IndexEntry[],
  side: string,
): Promise<string | undefined> {
  const [base, ours, theirs] = ['1', '2', '3'].map(
    (stage) => stages.find((entry) => entry.stage === stage)?.id,
  );
  if (!ours || !theirs || stages.some(({ mode }) => !mode.startsWith('100'))) return undefined;
  const contents = await Promise.all([base, ours, theirs].map((id) => textOf(repo, id)));
  if (!contents.every((content) => content !== undefined)) return undefined;
  return repo.query(['hash-object', '-w', '--stdin'], {
    input: await mergeFile(repo, contents, `--${side}`),
  });
}

async function linesOnDisk(repo: Repository, path: string): Promise<string[]> {
  requireInWorkTree(repo, path);
  const file = join(repo.root, path);
  const stats = await lstat(file).catch(() => undefined);
  if (!stats?.isFile() || stats.size > 3 * MAX_SIDE_BYTES) return [];
  return linesOf(await readFile(file));
}

/** Each conflict with a few lines around it, under a heading. Conflicts that are close share one. */
function regionsOf(all: string[], heading: (first: number, last: number) => string): string[] {
  const regions: { from: number; to: number }[] = [];
  let open: { at: number; closing: string } | undefined;
  for (const [at, line] of all.entries()) {
    const marker = /^(<{7,})( |$)/.exec(line)?.[1];
    if (marker && !open) open = { at, closing: '>'.repeat(marker.length) };
    if (!open || (line.split(' ', 1)[0] !== open.closing && at < all.length - 1)) continue;
    const [from, to] = [Math.max(0, open.at - CONTEXT_LINES), Math.min(all.length, at + 1 + CONTEXT_LINES)];
    const previous = regions.at(-1);
    if (previous && previous.to >= from) previous.to = to;
    else regions.push({ from, to });
    open = undefined;
  }
  return regions.flatMap(({ from, to }) => [heading(from + 1, to), ...all.slice(from, to)]);
}

/** Git's default markers leave out what the lines were before either side changed them. */
function basesOf(merged: string[]): string[] {
  const rows: string[] = [];
  for (
    let at = merged.indexOf('||||||| base'), count = 1;
    at >= 0;
    at = merged.indexOf('||||||| base', at + 1)
  ) {
    const base = merged.slice(at + 1, merged.indexOf('=======', at));
    if (base.length > 0) rows.push(`\nNot in the file: the base of conflict ${count} was`, ...base);
    count++;
  }
  return rows;
}
