import { closeSync, openSync, readSync } from 'node:fs';
import { errorCode } from '@plumbline-mcp/kit';
import { READ_FLAGS } from '../open-file.ts';
import { MEBIBYTE } from '../sizes.ts';
import { detectFormat, isPlainUtf8, type TextFormat } from '../text/format.ts';
import { LineBreaks } from '../text/line-breaks.ts';
import { unicodeForms } from '../text/unicode.ts';
import type { Job, JobResult } from './job.ts';
import { LineScanner, Pattern } from './line-scanner.ts';

export const BUFFER_BYTES = MEBIBYTE;

/** A line longer than the buffer is searched in pieces that overlap by this much. */
const OVERLAP_BYTES = 16 * 1024;

/** Does one job, reading every file through the same `buffer`. */
export async function searchFiles(job: Job, buffer: Buffer): Promise<JobResult> {
  const pattern = new Pattern(job.query);
  const cannotMatch = quickTest(job, pattern);
  const result: JobResult = { files: [], unreadable: 0, binary: [], isFull: false };
  let maxChars = job.maxChars;

  for (const [index, path] of job.paths.entries()) {
    let descriptor: number | undefined;
    try {
      descriptor = openSync(path, READ_FLAGS);
      const length = readSync(descriptor, buffer, 0, buffer.length, 0);
      if (length < buffer.length && cannotMatch(buffer.subarray(0, length))) continue;
      const scanner = new LineScanner(pattern, {
        ...job,
        maxChars,
        afterLine: index === 0 ? job.afterLine : 0,
      });
      const format = await detectFormat(buffer.subarray(0, length), job.query.encoding);
      if (format) scan(descriptor, buffer, length, scanner, format);
      else result.binary.push(index);
      if (scanner.count === 0) continue;
      result.files.push({ index, count: scanner.count, lines: scanner.lines });
      maxChars -= scanner.chars;
      if (maxChars < 0) return { ...result, isFull: true };
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      result.unreadable++;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
  return result;
}

/** Nearly every file is small, plain and without a match, and this is all that is done for those. */
function quickTest({ query }: Job, { inText }: Pattern): (bytes: Buffer) => boolean {
  if (query.encoding !== undefined || !inText) return () => false;
  if (query.regex || query.ignoreCase) {
    return (bytes) => isPlainUtf8(bytes) && !inText.test(bytes.toString());
  }
  const needles = unicodeForms(query.pattern).map((form) => Buffer.from(form));
  return (bytes) => !needles.some((needle) => bytes.includes(needle)) && isPlainUtf8(bytes);
}

function scan(
  descriptor: number,
  buffer: Buffer,
  length: number,
  scanner: LineScanner,
  format: TextFormat,
): void {
  const breaks = new LineBreaks(format);
  let bytes = buffer.subarray(format.bomLength, length);
  let position = format.bomLength;
  for (let isLast = length < buffer.length; ; isLast = bytes.length < buffer.length) {
    const wholeLines = isLast ? bytes.length : breaks.lastEnd(bytes);
    scanner.feed(
      format.encoding.decode(wholeLines > 0 ? bytes.subarray(0, wholeLines) : bytes),
      format.lineBreak,
    );
    if (isLast || scanner.isDone) return;
    position += wholeLines || bytes.length - OVERLAP_BYTES;
    bytes = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, position));
  }
}
