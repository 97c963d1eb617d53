import { countCodePoints } from '@plumbline-mcp/documents';
import type { Syntax } from './content.ts';
import { headings } from './outline.ts';
import { matches } from './phrase.ts';

const MAX_PLACES = 2000;
const MAX_LINE = 700;

export interface Places {
  /** Undefined for an outline. */
  phrase: string | undefined;
  places: { offset: number; text: string }[];
  /** The offset of the first place that was left out for want of room. */
  next: number | undefined;
  /** In the whole page, as is `length`. */
  total: number;
  length: number;
}

interface Query {
  text: string;
  syntax: Syntax;
  phrase: string | undefined;
  start: number;
}

/** The matches of a phrase, or else the headings, from `start` on. Offsets count code points. */
export function locate({ text, syntax, phrase, start }: Query): Places {
  const found: Places = { phrase, places: [], next: undefined, total: 0, length: countCodePoints(text) };
  let offset = 0;
  let counted = 0;
  for (const hit of phrase === undefined ? headings(text, syntax) : matches(text, syntax, phrase)) {
    offset += countCodePoints(text, counted, hit.index);
    counted = hit.index;
    found.total++;
    if (offset < start) continue;
    if (found.places.length < MAX_PLACES) found.places.push({ offset, text: oneLine(hit.describe()) });
    else found.next ??= offset;
  }
  return found;
}

/** Without the half characters that a cut may have left at either end. */
function oneLine(text: string): string {
  return text
    .replaceAll(/\s+/g, ' ')
    .trim()
    .slice(0, MAX_LINE)
    .replaceAll(/\p{Surrogate}/gu, '');
}
