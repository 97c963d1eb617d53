import { excerpt, UserError } from '@plumbline-mcp/kit';
import { formatSize, MEBIBYTE } from '../sizes.ts';
import { countOf } from '../text/line-breaks.ts';
import { unicodeForms } from '../text/unicode.ts';
import { closestLines } from './closest.ts';
import { looseMatches } from './loose-match.ts';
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
  const found = exact.length > 0 ? exact : collect(looseMatches(text, edit));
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
    yield { start: at, end: at + oldText.length, newText: () => newText };
    // Overlapping matches cannot all be replaced, but they do make a single edit ambiguous.
    at = text.indexOf(oldText, at + (replaceAll || count > 1 ? oldText.length : 1));
  }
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
