import { excerpt, UserError } from '@plumbline-mcp/kit';
import { formatSize, MEBIBYTE } from '../sizes.ts';
import { countOf } from '../text/line-breaks.ts';
import { unicodeForms } from '../text/unicode.ts';
import { closestLines } from './closest.ts';
import { looseMatches } from './loose-match.ts';
import { straighten, withQuotesOf } from './quotes.ts';
import type { Edit, Match, Replacement } from './types.ts';

export const MAX_EDITED_BYTES = 64 * MEBIBYTE;

const MAX_MATCHES = 250_000;
const MAX_LINES_NAMED = 20;

/** Where one edit applies in `text`, in order. Both have LF line ends. */
export function findReplacements(text: string, edit: Edit): Replacement[] {
  const { oldText, replaceAll } = edit;
  if (oldText === '') {
    throw new UserError('oldText is empty. Give the text to replace, or use append_file or write_file.');
  }
  let exact: Match[] = [];
  for (const form of unicodeForms(oldText)) {
    if (exact.length === 0) exact = collect(exactMatches(text, { ...edit, oldText: form }));
  }
  let found = exact.length > 0 ? exact : collect(looseMatches(text, edit));
  if (found.length === 0) found = matchesInAnyQuotes(text, edit);
  if (found.length === 0) {
    throw new UserError(
      `Could not find exact match for edit:\n${excerpt(oldText, 2000)}\n\n${closestLines(text, oldText)}`,
    );
  }
  if (found.length === 1 || replaceAll) return withNewTexts(found, text.length);
  const lines = found.slice(0, MAX_LINES_NAMED).map(({ start }) => countOf('\n', text, 0, start) + 1);
  throw new UserError(
    `oldText occurs ${found.length} times, at lines ${lines.join(', ')}${found.length > lines.length ? ', …' : ''}. ` +
      'Add neighbouring text until it is unique, or set replaceAll on this edit.',
  );
}

function* exactMatches(text: string, { oldText, newText, replaceAll }: Edit): Generator<Match> {
  for (let at = text.indexOf(oldText), count = 1; at >= 0; count++) {
    const start = at;
    yield {
      start,
      end: start + oldText.length,
      newText: () => withMissingIndent(text, start, oldText, newText),
    };
    // Overlapping matches cannot all be replaced, but they do make a single edit ambiguous.
    at = text.indexOf(oldText, at + (replaceAll || count > 1 ? oldText.length : 1));
  }
}

/** One indented line can match the end of a deeper indentation. The lines that the edit adds need the rest of it too. */
function withMissingIndent(text: string, start: number, oldText: string, newText: string): string {
  if (!/^[ \t]+\S.*\n?$/.test(oldText) || !newText.includes('\n')) return newText;
  let lineStart = start;
  while (text[lineStart - 1] === ' ' || text[lineStart - 1] === '\t') lineStart--;
  if (lineStart > 0 && text[lineStart - 1] !== '\n') return newText;
  return newText.replaceAll(/\n(?=.)/g, `\n${text.slice(lineStart, start)}`);
}

/** Models type straight quotes where a document has curly ones. */
function matchesInAnyQuotes(text: string, edit: Edit): Match[] {
  const oldText = straighten(edit.oldText);
  if (!/['"]/.test(oldText)) return [];
  const plain = straighten(text);
  const exact = collect(exactMatches(plain, { ...edit, oldText }));
  return (exact.length > 0 ? exact : collect(looseMatches(plain, { ...edit, oldText }))).map((match) => ({
    ...match,
    newText: () => withQuotesOf(text.slice(match.start, match.end), match.newText()),
  }));
}

function collect(matches: Iterable<Match>): Match[] {
  const found: Match[] = [];
  for (const match of matches) {
    if (found.push(match) > MAX_MATCHES) {
      throw new UserError(`oldText occurs over ${MAX_MATCHES} times. Make it more specific.`);
    }
  }
  return found;
}

/** A short call can ask for gigabytes, with a long newText in many places or with edits that feed each other. */
function withNewTexts(matches: Match[], lengthBefore: number): Replacement[] {
  let length = matches.reduce((kept, { start, end }) => kept - (end - start), lengthBefore);
  return matches.map(({ start, end, newText }) => {
    const text = newText();
    length += text.length;
    if (length <= MAX_EDITED_BYTES) return { start, end, text };
    throw new UserError(
      `The edit would make the file larger than ${formatSize(MAX_EDITED_BYTES)}. Replace less, or use append_file.`,
    );
  });
}
