import { closeSync, openSync, readSync } from 'node:fs';
import { errorCode, holdsPrivateKey } from '@plumbline-mcp/kit';
import { READ_FLAGS } from '../../domain/open-file.ts';
import { MEBIBYTE } from '../../domain/sizes.ts';
import { detectFormat, isPlainUtf8, type TextFormat } from '../../domain/text/format.ts';
import { LineBreaks } from '../../domain/text/line-breaks.ts';
import { unicodeForms } from '../../domain/text/unicode.ts';
import type { DocumentSearch, Job, JobResult } from './job.ts';
import { LineScanner, Pattern } from './line-scanner.ts';

export const BUFFER_BYTES = MEBIBYTE;

/** A line longer than the buffer is searched in pieces that overlap by this much. */
const OVERLAP_BYTES = 16 * 1024;

/** A page ends after the first document that takes it past this time. One document is cut short at the second. */
const DOCUMENTS_MS = 10_000;
const LAST_DOCUMENT_MS = 17_000;
const TOO_SLOW = 'slow to convert';

/** Does one job, reading every file through the same `buffer`. */
export async function searchFiles(job: Job, buffer: Buffer): Promise<JobResult> {
  const pattern = new Pattern(job.query);
  const cannotMatch = quickTest(job, pattern);
  const result: JobResult = {
    files: [],
    unreadable: [],
    binary: [],
    keys: [],
    unsearched: [],
    isFull: false,
  };
  let maxChars = job.maxChars;

  for (const [index, path] of job.paths.entries()) {
    let descriptor: number | undefined;
    try {
      descriptor = openSync(path, READ_FLAGS);
      const length = readSync(descriptor, buffer, 0, buffer.length, 0);
      if (length < buffer.length && cannotMatch(buffer.subarray(0, length))) continue;
      if (path !== job.named && isPrivateKey(buffer.subarray(0, length))) {
        result.keys.push(index);
        continue;
      }
      const scanner = new LineScanner(pattern, {
        ...job,
        maxChars,
        afterLine: index === 0 ? job.afterLine : 0,
      });
      const format = await detectFormat(buffer.subarray(0, length), job.query.encoding);
      const documents: DocumentSearch | undefined =
        !format && job.query.documents ? await import(job.query.documents) : undefined;
      const isConverted = documents?.isDocument(path, buffer.subarray(0, length));
      if (format) scan(descriptor, buffer, length, scanner, format);
      else if (documents && isConverted) {
        const reason = scanDocument(
          await documents.textOfDocument(path, descriptor, job.startedAt + LAST_DOCUMENT_MS),
          scanner,
        );
        // The next page starts with this document, and gives it all its time.
        if (reason === TOO_SLOW && index > 0) return { ...result, stoppedAfter: index - 1 };
        if (reason) result.unsearched.push({ index, reason });
      } else result.binary.push(index);
      if (scanner.count > 0) result.files.push({ index, count: scanner.count, lines: scanner.lines });
      maxChars -= scanner.chars;
      if (maxChars < 0) return { ...result, isFull: true };
      if (isConverted && index < job.paths.length - 1 && Date.now() > job.startedAt + DOCUMENTS_MS)
        return { ...result, stoppedAfter: index };
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      result.unreadable.push(index);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
  return result;
}

const isPrivateKey = (start: Buffer): boolean =>
  holdsPrivateKey(start.toString('latin1', 0, 64).split('\n')[0] ?? '');

/** Nearly every file is small, plain and without a match, and this is all that is done for those. */
function quickTest({ query }: Job, { inText }: Pattern): (bytes: Buffer) => boolean {
  if (query.encoding !== undefined || !inText) return () => false;
  if (query.regex || query.ignoreCase) {
    return (bytes) => isPlainUtf8(bytes) && !inText.test(bytes.toString());
  }
  const needles = unicodeForms(query.pattern).map((form) => Buffer.from(form));
  return (bytes) => !needles.some((needle) => bytes.includes(needle)) && isPlainUtf8(bytes);
}

/** Returns why the document was not searched whole, if it was not. */
function scanDocument(document: Awaited<ReturnType<DocumentSearch['textOfDocument']>>, scanner: LineScanner) {
  if (typeof document === 'string') return document;
  scanner.feed(document.text, '\n');
  for (const line of scanner.lines)
    line.label = document.labels.findLast((it) => it.line <= line.number)?.label;
  if (document.isPartial) return TOO_SLOW;
  return document.notes.length > 0 ? 'partly unreadable' : undefined;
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
