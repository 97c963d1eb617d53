import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { excerpt, UserError } from '@plumbline-mcp/kit';
import { asPath, literal } from '../access/arguments.ts';
import type { Repository } from '../access/repository.ts';
import { NEWLINE } from '../git/output.ts';
import { keeping, type PageRequest, pageOfRows, type Row } from '../results/pages.ts';
import { indentedList, lines, showPath } from '../results/text.ts';
import { readBytes } from './file.ts';
import { operationIn, short } from './head.ts';
import { trackedChanges } from './status.ts';

const SIDES = ['base', 'ours', 'theirs'] as const;
const CONTEXT_LINES = 3;
const MAX_SIDE_BYTES = 16 * 1024 * 1024;
const MAX_LINE_CHARS = 2000;

/** The regions where the sides of a conflicted file differ, made anew from the index: edits do not affect it. */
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
  const rows = regionsOf(await mergeWithBase(repo, contents), longest);
  const heading = request.cursor ? '' : `${opening}\n\n`;
  if (rows.length === 0)
    return `${heading}No lines clash: the conflict is over the file's name, mode or existence.`;
  const listing = { query: stages, noun: 'lines', total: rows.length };
  return heading + (await pageOfRows(rows, listing, keeping(request, heading)));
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
  const size = Number(await repo.ask(['cat-file', '-s', id]));
  const bytes = size > MAX_SIDE_BYTES ? undefined : await readBytes(repo, { id, size });
  return bytes?.includes(0) ? undefined : bytes;
}

/** Git merges only files on disk this way. It runs no merge driver for it. */
async function mergeWithBase(repo: Repository, contents: Buffer[]): Promise<string[]> {
  const folder = await mkdtemp(join(tmpdir(), 'plumbline-conflict-'));
  try {
    await Promise.all(SIDES.map((name, index) => writeFile(join(folder, name), contents[index] ?? '')));
    const order = ['ours', 'base', 'theirs'];
    const labels = order.flatMap((name) => ['-L', name]);
    const args = ['merge-file', '--stdout', '--diff3', ...labels, ...order.map((name) => join(folder, name))];
    // The exit status is the number of conflicts.
    return await repo.list(args, NEWLINE, { accept: (status) => status < 128 });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function regionsOf(merged: string[], longest: number): Row[] {
  const plain = merged.map((line) => line.replace(/\r$/, ''));
  const rows: Row[] = [];
  let shownTo = 0;
  for (let start = plain.indexOf('<<<<<<< ours'); start >= 0; ) {
    const end = plain.indexOf('>>>>>>> theirs', start) + 1 || plain.length;
    const from = Math.max(shownTo, start - CONTEXT_LINES);
    if (from > shownTo) rows.push({ key: `gap ${from}`, text: '…' });
    shownTo = Math.min(plain.length, end + CONTEXT_LINES);
    for (let index = from; index < shownTo; index++) {
      rows.push({ key: String(index), text: excerpt(plain[index] ?? '', longest) });
    }
    start = plain.indexOf('<<<<<<< ours', end);
  }
  return rows;
}
