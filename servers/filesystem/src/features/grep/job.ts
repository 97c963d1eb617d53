import { excerpt, messageOf, UserError } from '@plumbline-mcp/kit';
import type { Policy } from '../../domain/access.ts';
import { unicodeForms } from '../../domain/text/unicode.ts';

export interface Query {
  pattern: string;
  regex: boolean;
  ignoreCase: boolean;
  context: number;
  mode: 'lines' | 'files' | 'count';
  encoding?: string | undefined;
  /** Without this, documents are binary files. */
  documents?: Documents | undefined;
  /** The part of the call's path that lies inside the file that is searched. */
  within?: string | undefined;
  /** At most this many rows on a page. */
  limit?: number | undefined;
  /** Names each file once, by its relative path. */
  compact?: boolean | undefined;
}

export interface Documents {
  /** The path of a module that is a `DocumentSearch`. */
  module: string;
  /** The files that may be documents though they are text. */
  names: RegExp;
  settings: unknown;
  /** Its rules hold inside archives too. */
  policy: Policy;
}

export interface DocumentText {
  text: string;
  labels: { line: number; label: string }[];
  isPartial: boolean;
  notes: string[];
}

export interface DocumentSearch {
  isDocument(path: string, start: Buffer, isNamed: boolean): boolean;
  phraseSource(phrase: string): string;
  /** The document itself is the member ''. Each has Markdown, or its bytes if it is no document, or a word for why not. */
  partsOf(
    path: string,
    descriptor: number,
    request: {
      settings: unknown;
      isDenied(path: string): boolean;
      isSecret(path: string): boolean;
      stopAt: number;
      within: string | undefined;
      from: string | undefined;
    },
  ): AsyncIterable<{ member: string; content: DocumentText | Buffer | string }>;
}

/** A file by its place in a job's paths, and a file inside it. */
export interface Place {
  index: number;
  member?: string | undefined;
}

/** Some files for one worker to search. */
export interface Job {
  query: Query;
  paths: string[];
  /** The file that the call named, if it named one. */
  named: string | undefined;
  /** In the first file, the last line that an earlier page showed, and the member that it was in. */
  afterLine: number;
  afterMember: string | undefined;
  /** More than this would not fit on the page anyway. */
  maxChars: number;
  /** When the whole search began, by `Date.now`. */
  startedAt: number;
}

export interface Line {
  number: number;
  text: string;
  isMatch: boolean;
  /** In a document, its page, slide or sheet. */
  label?: string | undefined;
}

export interface FileMatches extends Place {
  count: number;
  lines: Line[];
}

export interface JobResult {
  files: FileMatches[];
  /** The places in the job's paths of the files that cannot be opened, and of those that are not text. */
  unreadable: number[];
  binary: number[];
  /** Those of the private keys that have no well-known name. */
  keys: number[];
  /** The documents that were not searched whole, and why. */
  unsearched: (Place & { reason: string })[];
  /** Set if time ran out, to the last file that was searched. */
  stoppedAfter?: Place;
  /** The search stopped at `maxChars`, and there may be more in the last file and after it. */
  isFull: boolean;
}

export function compilePattern(
  { pattern, regex, ignoreCase }: Pick<Query, 'pattern' | 'regex' | 'ignoreCase'>,
  extraFlags = '',
): RegExp {
  if (pattern.includes('\n'))
    throw new UserError('The pattern is matched within single lines. Search for one of them.');
  const sourceOf = (text: string) => text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const source = regex ? pattern : unicodeForms(pattern).map(sourceOf).join('|');
  const flags = extraFlags + (ignoreCase ? 'i' : '');
  // Unicode mode is needed for \p{L}, but is slower, and rejects harmless escapes such as \- or \".
  const wantsUnicode = /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(source);
  try {
    return new RegExp(source, wantsUnicode ? `${flags}u` : flags);
  } catch (error) {
    throw new UserError(
      `${excerpt(messageOf(error), 400)}. Use JavaScript syntax, or leave out regex to search for the text itself.`,
    );
  }
}
