import { type CallContext, Pace, READS, type Tool, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../dependencies.ts';
import type { Selection } from '../domain/text/converter.ts';
import { cursorAt, positionAt } from '../domain/text/excerpt.ts';
import { continueNotice, nextArguments, withNotices } from '../domain/text/notices.ts';
import { readWindow, type TextWindow } from '../domain/text/read-window.ts';
import { readingTool } from './define.ts';
import { cursor, encoding, path, readReply } from './shared.ts';

const count = z.int().min(0).optional();

export const READ_TEXT = {
  title: 'Read a text file',
  description:
    'Reads a text file, whole or a range of its lines. ' +
    'A large file comes in pages, with a notice that says how to continue.',
  inputSchema: z.object({
    path,
    offset: count.describe('First line, from 1.'),
    limit: count.describe('How many lines.'),
    start_line: count.describe('Same as offset.'),
    end_line: count.describe('Last line.'),
    head: count.describe('Only the first N lines.'),
    tail: count.describe('Only the last N lines.'),
    lineNumbers: z.boolean().optional().describe('Put its number and a tab before each line.'),
    encoding,
    cursor,
  }),
  outputSchema: z.object({
    content: z.string(),
    partial: z.boolean().optional(),
    totalLines: z.int().optional(),
    nextCursor: z.string().optional(),
    hash: z.string().optional(),
  }),
  paths: ({ path }: { path: string }) => [path],
  annotations: READS,
};

export const readTextFile = readingTool('read_text_file', READ_TEXT, readText);

export async function readText(
  args: z.output<typeof READ_TEXT.inputSchema> & Selection,
  { sandbox, volumes, converter }: Dependencies,
  ctx: CallContext,
) {
  const {
    path,
    start_line,
    offset = start_line,
    end_line,
    limit,
    head,
    tail,
    lineNumbers,
    encoding,
    cursor,
  } = args;
  if (head && tail)
    throw new UserError('Cannot specify both head and tail parameters simultaneously. Use one.');
  const file = sandbox.resolve(path);
  const position = positionAt(file, cursor);
  if (tail && (offset || limit || end_line))
    throw new UserError('tail cannot go with offset or limit. Use one or the other.');
  if (end_line && (limit || head || end_line < (offset ?? 1)))
    throw new UserError(
      'end_line cannot lie before the first line, or go with limit or head. Correct the range.',
    );
  const from = position ? { position } : tail ? { lastLines: tail } : { line: offset || 1 };
  // head and end_line end at the same line on every page, where limit counts from the start of each.
  const headLines = head && Math.max(1, head - (position?.line ?? 1) + 1);
  const rangeLines = end_line && Math.max(1, end_line - (position?.line ?? (offset || 1)) + 1);
  const request = {
    from,
    maxLines: limit || headLines || rangeLines,
    encoding,
    budget: ctx.budget,
    converter,
    selection: { sheet: args.sheet, pages: args.pages },
    isLocal: volumes.isLocal(file),
  };

  return readWindow(file, request, new Pace(ctx), (window) => {
    const isAllAsked = Boolean(end_line || ((head || tail) && !offset && !limit)) && !window.isCut;
    const nextCursor = isAllAsked ? undefined : cursorAt(file, window.next);
    const next =
      head || tail || end_line || cursor ? { cursor: nextCursor } : nextArguments(window, nextCursor);
    const notice = window.isWhole || isAllAsked ? undefined : continueNotice(window, next);
    const lines = tail ? window.text.replaceAll('\r\n', '\n') : window.text;
    const text = isAllAsked ? lines.replace(/\r?\n$|\r$/, '') : window.text;
    const content = withNotices(lineNumbers ? numbered(text, window) : text, window, notice);
    const { totalLines, hash } = window;
    return readReply(
      { content, partial: window.isWhole ? undefined : true, totalLines, nextCursor, hash },
      ctx,
    );
  });
}

/** As `cat -n` does, without its padding. */
function numbered(text: string, { start: { line }, lineBreak }: TextWindow): string {
  if (line === null)
    return `${text}\n[This file is too large to number its last lines. grep_files gives line numbers.]`;
  const lines = text.split(lineBreak);
  return lines
    .map((one, index) => (one || index < lines.length - 1 ? `${line + index}\t${one}` : ''))
    .join(lineBreak);
}

/** The official server has this name too. */
export const readFile: Tool<Dependencies> = {
  ...readTextFile,
  name: 'read_file',
  title: 'Read a file (deprecated)',
  description: 'Deprecated: use read_text_file.',
};
