import { closeSync, openSync, readSync } from 'node:fs';
import { errorCode, holdsPrivateKey, isSecret } from '@plumbline-mcp/kit';
import { createRule } from '../../domain/access.ts';
import { READ_FLAGS } from '../../domain/open-file.ts';
import { MEBIBYTE } from '../../domain/sizes.ts';
import { detectFormat, isPlainUtf8, type TextFormat } from '../../domain/text/format.ts';
import { LineBreaks } from '../../domain/text/line-breaks.ts';
import { unicodeForms } from '../../domain/text/unicode.ts';
import { SEARCH_TIME_MS } from '../../domain/walk/walk.ts';
import type { DocumentSearch, DocumentText, Job, JobResult, Place } from './job.ts';
import { LineScanner, Pattern } from './line-scanner.ts';

export const BUFFER_BYTES = MEBIBYTE;

/** A line longer than the buffer is searched in pieces that overlap by this much. */
const OVERLAP_BYTES = 16 * 1024;

/** A page ends after the first document that takes it past this time. One document is cut short at the second. */
const DOCUMENTS_MS = 10_000;
const LAST_DOCUMENT_MS = 17_000;

/** Does one job, reading every file through the same `buffer`. */
export async function searchFiles(job: Job, buffer: Buffer): Promise<JobResult> {
  const { query, startedAt } = job;
  const pattern = new Pattern(query);
  const cannotMatch = quickTest(job, pattern);
  const documents = query.encoding ? undefined : query.documents;
  const result: JobResult = {
    files: [],
    unreadable: [],
    binary: [],
    keys: [],
    unsearched: [],
    isFull: false,
  };
  const rule = documents && createRule(documents.policy);
  let maxChars = job.maxChars;

  function searchText(place: Place, feed: (scanner: LineScanner) => void): void {
    const isResumed = place.index === 0 && place.member === job.afterMember;
    const scanner = new LineScanner(pattern, { ...job, maxChars, afterLine: isResumed ? job.afterLine : 0 });
    feed(scanner);
    if (scanner.count > 0) result.files.push({ ...place, count: scanner.count, lines: scanner.lines });
    maxChars -= scanner.chars;
    result.isFull = maxChars < 0;
  }

  async function searchDocument(search: DocumentSearch, index: number, path: string, descriptor: number) {
    const phrase = query.regex
      ? undefined
      : new RegExp(search.phraseSource(query.pattern), query.ignoreCase ? 'giu' : 'gu');
    const from = index === 0 ? job.afterMember : undefined;
    const request = {
      settings: documents?.settings,
      isSecret,
      isDenied: (inside: string) => rule?.(inside, 'read') !== undefined,
      stopAt: startedAt + LAST_DOCUMENT_MS,
      within: query.within,
      from,
    };
    let last: Place | undefined = index > 0 ? { index: index - 1 } : undefined;
    const isOutOfTime = (isSlow = false) => {
      if (last && (isSlow || Date.now() > startedAt + DOCUMENTS_MS)) result.stoppedAfter = last;
      return result.stoppedAfter !== undefined;
    };
    if (isOutOfTime()) return;
    for await (const { member, content } of search.partsOf(path, descriptor, request)) {
      const place = { index, member };
      const skip = (reason: string) => result.unsearched.push({ ...place, reason });
      if (member === from && job.afterLine === 0) continue;
      if (typeof content === 'string') skip(content);
      else if (Buffer.isBuffer(content)) {
        const format = await detectFormat(content);
        if (isPrivateKey(content)) skip('may hold secrets');
        else if (format)
          searchText(place, (scanner) =>
            scanner.feed(format.encoding.decode(content.subarray(format.bomLength)), format.lineBreak),
          );
      } else {
        // The next page starts with this document, and gives it all its time.
        if (content.isPartial && isOutOfTime(true)) return;
        searchText(place, (scanner) => scanDocument(content, scanner, phrase));
        if (content.isPartial || content.notes.length > 0)
          skip(content.isPartial ? 'slow to convert' : 'partly unreadable');
      }
      last = place;
      if (result.isFull || (member !== '' && isOutOfTime())) return;
    }
  }

  for (const [index, path] of job.paths.entries()) {
    if (index > 0 && Date.now() > startedAt + SEARCH_TIME_MS)
      return { ...result, stoppedAfter: { index: index - 1 } };
    let descriptor: number | undefined;
    try {
      const file = openSync(path, READ_FLAGS);
      descriptor = file;
      const length = readSync(file, buffer, 0, buffer.length, 0);
      const start = buffer.subarray(0, length);
      const hasDocumentName = documents?.names.test(path);
      if (!hasDocumentName && length < buffer.length && cannotMatch(start)) continue;
      if (path !== job.named && isPrivateKey(start)) {
        result.keys.push(index);
        continue;
      }
      const format = await detectFormat(start, query.encoding);
      const search: DocumentSearch | undefined =
        documents && (hasDocumentName || !format) ? await import(documents.module) : undefined;
      if (search?.isDocument(path, start, path === job.named))
        await searchDocument(search, index, path, file);
      else if (query.within) result.unsearched.push({ index, reason: 'not an archive' });
      else if (format) searchText({ index }, (scanner) => scan(file, buffer, length, scanner, format));
      else result.binary.push(index);
      if (result.isFull || result.stoppedAfter) break;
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

function scanDocument(
  { text, labels }: DocumentText,
  scanner: LineScanner,
  phrase: RegExp | undefined,
): void {
  if (phrase) scanner.feedPhrase(text, phrase);
  else scanner.feed(text, '\n');
  for (const line of scanner.lines) line.label = labels.findLast((it) => it.line <= line.number)?.label;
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
