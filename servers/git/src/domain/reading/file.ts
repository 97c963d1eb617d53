import { isUtf8 } from 'node:buffer';
import {
  counted,
  decodeCursor,
  decodeText,
  encodeCursor,
  excerpt,
  fitResult,
  fits,
  UserError,
} from '@plumbline-mcp/kit';
import * as z from 'zod';
import { asPath, asRevision } from '../access/arguments.ts';
import type { Repository } from '../access/repository.ts';
import { NEWLINE, Output } from '../git/output.ts';
import { toUtf8 } from '../results/decoding.ts';
import { noticeFor, type PageRequest, pageOfRows } from '../results/pages.ts';
import { fittingLength, maxBytes, showPath } from '../results/text.ts';
import { findObject, resolveCommit } from './head.ts';

/** Git looks this far for a NUL to call a file binary. */
const SNIFFED_BYTES = 8000;
const BLOCK_BYTES = 64 * 1024;
const GUESSED =
  '\n[Not UTF-8, so shown as windows-1252. Pass "encoding" to git_show_file to read it otherwise.]';

export interface FileQuery {
  /** `:0` is the index, and `:1` to `:3` are the sides of a conflict. */
  revision: string;
  path: string;
  start_line?: number | undefined;
  end_line?: number | undefined;
  encoding?: string | undefined;
}

export interface GitObject {
  id: string;
  type: string;
  size: number;
}

/** Thrown in place of a page of text, so that a resource can serve the bytes instead. */
export class BinaryFile extends UserError {
  readonly object: GitObject;

  constructor(path: string, object: GitObject) {
    super(
      `${excerpt(path)} is binary (${counted(object.size, 'byte')}). If it is text, pass its "encoding".`,
    );
    this.object = object;
  }
}

export async function findFile(repo: Repository, { revision, path }: FileQuery): Promise<GitObject> {
  const base = /^:[0-3]$/.test(revision) ? revision : await resolveTree(repo, revision);
  const name = asPath(repo, path);
  const id = await findObject(repo, `${base}:${name === '.' ? '' : name}`);
  if (!id) {
    const advice = 'Pass a folder such as "." to list it, or find the file with git_log and its path.';
    throw new UserError(`${excerpt(name)} does not exist at ${excerpt(revision)}. ${advice}`, {
      notFound: true,
    });
  }
  const [description = ''] = await repo.list(['cat-file', '--batch-check'], NEWLINE, { input: `${id}\n` });
  const [, type = '', size] = description.split(' ');
  if (type === 'blob' || type === 'tree') return { id, type, size: Number(size) };
  throw new UserError(
    `${excerpt(name)} is a submodule at ${id}, or was never fetched. Open it as repo_path.`,
  );
}

const resolveTree = async (repo: Repository, revision: string): Promise<string> =>
  (await findObject(repo, asRevision(revision))) ?? resolveCommit(repo, revision);

/** A file's text at a revision with nothing added unless it is cut, or the entries of a folder. */
export async function filePage(repo: Repository, query: FileQuery, request: PageRequest): Promise<string> {
  const { start_line: first = 1, end_line: last = Number.POSITIVE_INFINITY, encoding } = query;
  requireLineRange(first, last);
  const object = await findFile(repo, query);
  if (object.type === 'tree') return folderPage(repo, object.id, request);

  const key = [object.id, first, last, encoding];
  const resumed = decodeCursor(key, request.cursor, z.tuple([z.int().min(0), z.int().min(1)]));
  return repo.read(['cat-file', 'blob', object.id], async (raw) => {
    const output = await asUtf8(raw, encoding);
    if (!output) throw new BinaryFile(query.path, object);
    if (resumed) await output.skip(resumed[0]);
    const [offset, line] = resumed ?? [await skipLines(output, first - 1), first];
    const bytes = firstLines(await output.peek(maxBytes(request.budget)), last - line + 1);
    const whole = decodeText(bytes) + labelFor(bytes);
    if (fits(request.budget, whole)) return whole;

    return fitResult(request.budget, (room) => {
      const shown = bytes.subarray(0, fittingLength(bytes, room));
      const text = decodeText(shown);
      const nextLine = line + text.split('\n').length - 1;
      const range = `lines ${line} to ${text.endsWith('\n') ? nextLine - 1 : nextLine}`;
      const cursor = encodeCursor(key, [offset + shown.length, nextLine]);
      return `${text}${labelFor(shown)}\n${noticeFor(request, `${range} of a file of ${object.size} bytes`, { cursor })}`;
    });
  });
}

const labelFor = (bytes: Buffer): string => (isUtf8(bytes) ? '' : GUESSED);

export function requireLineRange(first: number, last: number): void {
  if (last < first) throw new UserError(`end_line ${last} is before start_line ${first}. Swap them.`);
}

/** The same text in UTF-8, by the given encoding or the byte order mark. Undefined for a binary file. */
async function asUtf8(raw: Output, given: string | undefined): Promise<Output | undefined> {
  const start = await raw.peek(SNIFFED_BYTES);
  const encoding = given ?? { fffe: 'utf-16le', feff: 'utf-16be' }[start.toString('hex', 0, 2)];
  if (encoding === undefined) return start.includes(0) ? undefined : raw;
  return new Output(toUtf8(raw.chunks(), encoding));
}

/** Gives the number of bytes passed. */
async function skipLines(output: Output, amount: number): Promise<number> {
  let [passed, skipped] = [0, 0];
  let endsLine = true;
  while (skipped < amount) {
    const block = firstLines(await output.peek(BLOCK_BYTES), amount - skipped);
    if (block.length === 0) break;
    for (let at = block.indexOf(NEWLINE); at >= 0; at = block.indexOf(NEWLINE, at + 1)) skipped++;
    endsLine = block.at(-1) === NEWLINE;
    passed += block.length;
    await output.skip(block.length);
  }
  if (amount === 0 || (await output.peek(1)).length > 0) return passed;
  throw new UserError(`The file ends at line ${skipped + (endsLine ? 0 : 1)}. Give a start_line up to that.`);
}

function firstLines(bytes: Buffer, amount: number): Buffer {
  if (amount > bytes.length) return bytes;
  let end = 0;
  for (let line = 0; line < amount && end < bytes.length; line++) {
    end = bytes.indexOf(NEWLINE, end) + 1 || bytes.length;
  }
  return bytes.subarray(0, end);
}

async function folderPage(repo: Repository, id: string, request: PageRequest): Promise<string> {
  const rows = (await repo.list(['ls-tree', '-z', id])).map((entry) => {
    const name = entry.slice(entry.indexOf('\t') + 1);
    return { key: name, text: `${showPath(name)}${entry.startsWith('040000') ? '/' : ''}` };
  });
  return pageOfRows(rows, { query: id, noun: 'entries', total: rows.length }, request);
}

export function readBytes(repo: Repository, { id, size }: Omit<GitObject, 'type'>): Promise<Buffer> {
  return repo.read(['cat-file', 'blob', id], (output) => output.peek(size + 1));
}
