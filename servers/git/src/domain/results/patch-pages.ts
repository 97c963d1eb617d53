import { isUtf8 } from 'node:buffer';
import {
  decodeCursor,
  decodeText,
  encodeCursor,
  excerpt,
  fitResult,
  fits,
  remainingBudget,
} from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Output } from '../git/output.ts';
import { NOT_UTF8 } from './decoding.ts';
import { changedSince, digest, noticeFor, type PageRequest, reserving } from './pages.ts';
import { fittingLength, lines, maxBytes } from './text.ts';

// Every line of content starts with a space, + or -, so these two can only be structure.
const NEXT_FILE = Buffer.from('\ndiff --');
const NEXT_HUNK = Buffer.from('\n@@');
const MAX_HEADER_BYTES = 32 * 1024;
/** What the summary leaves of the first page. */
const SHARE_OF_PATCH = 0.6;

/** A file's part of the patch, known by its header (which holds the blob ids), and a byte within it. */
const positionSchema = z.tuple([z.string(), z.int().min(0)]);
type Position = z.infer<typeof positionSchema>;

/**
 * One page of a patch, cut between files or hunks where it can be. A patch that needs several pages starts
 * with `summarise`, which is told how much room it has.
 */
export async function pageOfPatch(
  output: Output,
  query: unknown,
  request: PageRequest,
  summarise: (room: PageRequest) => Promise<string>,
): Promise<string> {
  const start = decodeCursor(query, request.cursor, positionSchema);
  const header = start ? await seek(output, start) : undefined;
  const bytes = await output.peek(Math.max(maxBytes(request.budget), MAX_HEADER_BYTES));
  const show = (part: Buffer): string => decodeText(part).replace(/\n$/, '');
  const firstLine = header && excerpt(decodeText(header).split('\n', 1)[0] ?? '', request.budget.limit / 8);
  const continued = start?.[1] ? `[Continued: ${firstLine}]` : undefined;

  const whole = lines(continued, show(bytes), !isUtf8(bytes) && NOT_UTF8);
  if (bytes.length < maxBytes(request.budget) && fits(request.budget, whole)) return whole;

  const opening = start
    ? continued
    : await summarise(reserving(request, Math.ceil(request.budget.limit * SHARE_OF_PATCH)));
  // The page may end inside a header, and the cursor needs all of it.
  const ahead = await output.peek(bytes.length + MAX_HEADER_BYTES);
  return fitResult(request.budget, (room) => {
    const end = tidyEnd(bytes, fittingLength(bytes, remainingBudget(room, opening ?? '')));
    const fileStart = bytes.lastIndexOf(NEXT_FILE, end - 1) + 1;
    const next: Position =
      start && fileStart === 0
        ? [start[0], start[1] + end]
        : [digest(headerOf(ahead.subarray(fileStart))), end - fileStart];
    // A commit's header comes before its summary.
    const lead = start || startsWithFile(bytes) ? 0 : Math.min(bytes.indexOf(NEXT_FILE) + 1 || end, end);
    const shown = bytes.subarray(0, end);
    const body = lines(show(shown.subarray(0, lead)), opening, show(shown.subarray(lead)));
    const notice = noticeFor(request, 'the patch goes on', { cursor: encodeCursor(query, next) });
    return lines(body, !isUtf8(shown) && NOT_UTF8, notice);
  });
}

const startsWithFile = (bytes: Buffer): boolean => bytes.toString('latin1', 0, 7) === 'diff --';

async function seek(output: Output, [file, offset]: Position): Promise<Buffer> {
  for (;;) {
    const header = headerOf(await output.peek(MAX_HEADER_BYTES));
    if (digest(header) === file) {
      await output.skip(offset);
      return header;
    }
    if (!(await output.skipTo(NEXT_FILE))) throw changedSince();
    await output.skip(1);
  }
}

function headerOf(patch: Buffer): Buffer {
  const bytes = patch.subarray(0, MAX_HEADER_BYTES);
  const fileEnd = bytes.indexOf(NEXT_FILE);
  const file = fileEnd < 0 ? bytes : bytes.subarray(0, fileEnd + 1);
  return file.subarray(0, file.indexOf(NEXT_HUNK) + 1 || file.length);
}

/** Moves a cut back to the start of a hunk or file, without parting a file's header from its first hunk. */
function tidyEnd(bytes: Buffer, end: number): number {
  const file = bytes.lastIndexOf(NEXT_FILE, end - 1) + 1;
  const hunk = bytes.lastIndexOf(NEXT_HUNK, end - 1) + 1;
  const startsWithHeader = file > 0 || startsWithFile(bytes);
  const isFirstHunk = startsWithHeader && bytes.indexOf(NEXT_HUNK, file) + 1 === hunk;
  const boundary = hunk > file && !isFirstHunk ? hunk : file;
  // What follows such an early boundary is mostly too large for any page, so it may as well start here.
  return boundary > end / 8 ? boundary : end;
}
