import { excerpt, UserError } from '@plumbline-mcp/kit';
import { countOf } from '../text/line-breaks.ts';
import { unicodeForms } from '../text/unicode.ts';
import { closestLines } from './closest.ts';
import { looseMatches } from './loose-match.ts';

export interface Edit {
  oldText: string;
  newText: string;
  replaceAll?: boolean | undefined;
}

/** The characters from `start` to `end` give way to `text`. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

const MAX_MATCHES = 250_000;
const MAX_LINES_NAMED = 20;

/** Where one edit applies in `text`, in order. Both have LF line ends. */
export function findReplacements(text: string, edit: Edit): Replacement[] {
  const { oldText, replaceAll } = edit;
  if (oldText === '') {
    throw new UserError('oldText is empty. Give the text to replace, or use append_file or write_file.');
  }
  let exact: Replacement[] = [];
  for (const form of unicodeForms(oldText)) {
    if (exact.length === 0) exact = exactMatches(text, { ...edit, oldText: form });
  }
  const found = exact.length > 0 ? exact : looseMatches(text, edit);
  if (found.length === 0) {
    throw new UserError(
      `Could not find exact match for edit:\n${excerpt(oldText, 2000)}\n\n${closestLines(text, oldText)}`,
    );
  }
  if (found.length === 1 || replaceAll) return found;
  const lines = found.slice(0, MAX_LINES_NAMED).map(({ start }) => countOf('\n', text, 0, start) + 1);
  throw new UserError(
    `oldText occurs ${found.length} times, at lines ${lines.join(', ')}${found.length > lines.length ? ', …' : ''}. ` +
      'Add neighbouring text until it is unique, or set replaceAll on this edit.',
  );
}

function exactMatches(text: string, { oldText, newText, replaceAll }: Edit): Replacement[] {
  const found: Replacement[] = [];
  // Overlapping matches cannot all be replaced, but they do make a single edit ambiguous.
  for (let at = text.indexOf(oldText); at >= 0; ) {
    if (found.push({ start: at, end: at + oldText.length, text: newText }) > MAX_MATCHES) {
      throw new UserError(`oldText occurs over ${MAX_MATCHES} times. Make it more specific.`);
    }
    at = text.indexOf(oldText, at + (replaceAll || found.length > 1 ? oldText.length : 1));
  }
  return found;
}
