import { isAscii } from 'node:buffer';
import {
  type Budget,
  counted,
  cutAtLine,
  fitResult,
  fits,
  type Pace,
  type SafePath,
  type Sizable,
  UserError,
} from '@plumbline-mcp/kit';
import { hashOf } from '../hash.ts';
import { chunksOf, type OpenFile } from '../open-file.ts';
import { MEBIBYTE } from '../sizes.ts';
import { type Converted, type Converter, type Selection, withFileOrMember } from './converter.ts';
import { requireEncoding } from './encodings.ts';
import { isGuessed, requireText, SAMPLE_BYTES, type TextFormat } from './format.ts';
import { countOf, LineBreaks } from './line-breaks.ts';

/** Counting lines and hashing mean reading the whole file, which is done for each page only up to this size. */
const MAX_COUNTED_BYTES = 16 * MEBIBYTE;

const MAX_BYTES_PER_CHAR = 4;
const MAX_TRIES = 3;

/** A place in a file. The line is unknown when counting from the end of a large one. */
export interface Position {
  byte: number;
  line: number | null;
}

export interface WindowRequest {
  from: { line: number } | { lastLines: number } | { position: Position };
  maxLines?: number | undefined;
  encoding?: string | undefined;
  budget: Budget;
  converter: Converter | undefined;
  selection?: Selection;
  /** The file is on a volume that cannot stall. */
  isLocal?: boolean;
}

export interface TextWindow {
  text: string;
  start: Position;
  lastLine: number | null;
  /** Where the rest of the file starts, if there is any. */
  next: Position | undefined;
  /** The budget ended the window before the request did. */
  isCut: boolean;
  endsMidLine: boolean;
  isWhole: boolean;
  isGuessed: boolean;
  encoding: string;
  lineBreak: string;
  size: number;
  totalLines: number | undefined;
  hash: string | undefined;
  /** Set if the text is a document's Markdown, which lines and positions then refer to. */
  converted: Converted | undefined;
}

/** Reads some lines of a text file or document of any size: as many as let the result of `render` fit. Little more is held in memory. */
export async function readWindow<Result extends Sizable>(
  path: SafePath,
  request: WindowRequest,
  pace: Pace,
  render: (window: TextWindow) => Result,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    let hasChanged = false;
    const { converter, isLocal } = request;
    const result = await withFileOrMember(path, { converter, isLocal, signal: pace.signal }, async (file) => {
      const read = await readTextOrDocument(file);
      hasChanged = file.size <= MAX_COUNTED_BYTES && file.hasChanged();
      return read;
    });
    // Files are written in place, so a read beside a write may have some of each text.
    if (!hasChanged || tries === MAX_TRIES) return result;
  }

  async function readTextOrDocument(file: OpenFile): Promise<Result> {
    const sample = await file.read(0, SAMPLE_BYTES);
    const { from, budget, converter, selection = {} } = request;
    const start = 'lastLines' in from ? undefined : 'line' in from ? from : { byte: from.position.byte };
    const wanted = { start, length: budget.limit + 2, selection };
    const converting = !request.encoding && converter?.read(file, sample, wanted, pace.signal);
    const document = converting && (await converting);
    if (!document && (selection.sheet || selection.pages))
      throw new UserError(
        `${path} is read as plain text, which has no sheets or pages. Use offset and limit.`,
      );
    if (!document) return readFrom(file, sample, await requireText(path, sample, request.encoding));
    const { bytes, ...converted } = document;
    const read = async (position: number, count: number) => bytes.subarray(position, position + count);
    const format = {
      encoding: await requireEncoding('utf-8'),
      bomLength: 0,
      isKnown: true,
      lineBreak: '\n',
    } as const;
    return readFrom({ ...file, size: bytes.length, read }, bytes, format, converted);
  }

  async function readFrom(
    file: OpenFile,
    sample: Buffer,
    format: TextFormat,
    converted?: Converted,
  ): Promise<Result> {
    const breaks = new LineBreaks(format);
    const small = file.size <= sample.length ? sample : undefined;
    const whole = small ?? (file.size <= MAX_COUNTED_BYTES ? await file.read(0, file.size) : undefined);
    const totalLines =
      whole && converted?.isComplete !== false
        ? countLines(breaks, whole.subarray(format.bomLength))
        : undefined;
    const start = await findStart(file, format, request.from, totalLines, pace);

    const available = await readEnough(whole, file, start.byte, format, request.budget);
    const limited = request.maxLines ? breaks.skip(available, request.maxLines) : undefined;
    const wanted =
      limited && limited.passed === request.maxLines ? available.subarray(0, limited.end) : available;
    const isWhole = start.byte === format.bomLength && start.byte + wanted.length >= file.size;
    const all = { bytes: wanted, text: format.encoding.decode(wanted) };
    const hash = whole && !converted ? hashOf(whole) : undefined;

    return fitResult(request.budget, (room) => {
      const { bytes, text } = fits(room, all.text) ? all : cut(all, format, breaks, room);
      const { passed, end } = breaks.skip(bytes, Number.POSITIVE_INFINITY);
      const nextLine = start.line && start.line + passed;
      const isCut = bytes.length < wanted.length;
      const next = { byte: start.byte + bytes.length, line: nextLine };
      return render({
        text,
        start,
        lastLine: nextLine && (end === bytes.length ? nextLine - 1 : nextLine),
        next: next.byte < file.size ? next : undefined,
        isCut,
        endsMidLine: isCut && end < bytes.length,
        isWhole: isWhole && !isCut,
        isGuessed: isGuessed(format, bytes),
        encoding: format.encoding.name,
        lineBreak: format.lineBreak,
        size: file.size,
        totalLines,
        hash,
        converted,
      });
    });
  }
}

/** More than the budget can hold, or else all the rest. Most text takes one unit a character, so that is tried first. */
async function readEnough(
  whole: Buffer | undefined,
  file: OpenFile,
  start: number,
  { encoding }: TextFormat,
  budget: Budget,
) {
  const read = (bytesPerChar: number) => {
    const length = (budget.limit + 2) * bytesPerChar;
    return whole?.subarray(start, start + length) ?? file.read(start, length);
  };
  const bytes = await read(encoding.unit);
  return isAscii(bytes) && encoding.isLenientUtf8 ? bytes : read(MAX_BYTES_PER_CHAR);
}

function countLines(breaks: LineBreaks, bytes: Buffer): number {
  const { passed, end } = breaks.skip(bytes, Number.POSITIVE_INFINITY);
  return end < bytes.length ? passed + 1 : passed;
}

/** The start of some text that there is room for: whole lines, or the start of a line that is too long. */
function cut(
  { bytes: wanted, text }: { bytes: Buffer; text: string },
  { encoding, lineBreak }: TextFormat,
  breaks: LineBreaks,
  room: Budget,
): { bytes: Buffer; text: string } {
  const start = cutAtLine(room, text);
  const lines = start.slice(0, start.lastIndexOf(lineBreak) + 1);
  const end = lines ? breaks.skip(wanted, countOf(lineBreak, lines)).end : encoding.measure(wanted, start);
  return { bytes: wanted.subarray(0, end), text: lines || start };
}

async function findStart(
  file: OpenFile,
  format: TextFormat,
  from: WindowRequest['from'],
  totalLines: number | undefined,
  pace: Pace,
): Promise<Position> {
  if ('line' in from) return { byte: await startOfLine(file, format, from.line, pace), line: from.line };
  if ('lastLines' in from) {
    const line = totalLines === undefined ? null : Math.max(1, totalLines - from.lastLines + 1);
    return { byte: await startOfLastLines(file, format, from.lastLines, pace), line };
  }
  if (from.position.byte <= file.size) return from.position;
  throw new UserError(
    `${file.path} has become shorter since that cursor was made. Read it again without one.`,
  );
}

async function startOfLine(file: OpenFile, format: TextFormat, line: number, pace: Pace): Promise<number> {
  const breaks = new LineBreaks(format);
  let position = format.bomLength;
  let current = 1;
  let start = position;
  for await (const chunk of line > 1 ? chunksOf(file, position, pace) : []) {
    const { passed, end } = breaks.skip(chunk, line - current);
    if (passed > 0) start = position + end;
    current += passed;
    if (current === line) break;
    position += chunk.length;
  }
  if (line === 1 || (current === line && start < file.size)) return start;
  const total = start < file.size ? current : current - 1;
  throw new UserError(
    `offset ${line} is past the end of ${file.path}, which has ${counted(total, 'line')}. Use a smaller one.`,
  );
}

async function startOfLastLines(
  file: OpenFile,
  format: TextFormat,
  count: number,
  pace: Pace,
): Promise<number> {
  const breaks = new LineBreaks(format);
  const { unit } = format.encoding;
  let left = count;
  // The last unit is skipped: a final line break ends the last line, and does not start another.
  for (let end = file.size - (file.size % unit) - unit; end > format.bomLength; await pace.rest()) {
    const start = Math.max(format.bomLength, end - 64 * 1024);
    const chunk = await file.read(start, end - start);
    for (let at = breaks.lastEnd(chunk); at > 0; at = breaks.lastEnd(chunk, at - unit)) {
      if (--left === 0) return start + at;
    }
    end = start;
  }
  return format.bomLength;
}
