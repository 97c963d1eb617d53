import { type Budget, excerpt, fits, partialNotice, without } from '@plumbline-mcp/kit';
import type { TextPage } from '../pages.ts';
import type { Places } from '../reading/places.ts';

const MIN_LINE = 20;

/** An outline or the matches of a phrase: one line each, led by the start_index that reads it. */
export function placesText(page: TextPage, found: Places, maxLength: number, budget: Budget): string {
  const { places, length } = found;
  if (places.length === 0) return nothingFound(page, found);
  const notice = (shown: number, next: number): string =>
    `\n${partialNotice(`${shown} shown`, 'fetch', { start_index: next })}`;
  const longestNotice = notice(places.length, length);
  const leavesRoom = (heading: string) => fits(without(budget, MIN_LINE), heading + longestNotice);
  const heading = [headingOf(page, found), 'start_index: text'].find(leavesRoom) ?? '';

  let left = without(budget, heading + longestNotice);
  let wanted = maxLength;
  const lines: string[] = [];
  for (const { offset, text } of places) {
    const line = `\n${offset}: ${lines.length > 0 ? text : excerpt(text, Math.max(1, left.limit - 12))}`;
    if (lines.length > 0 && (line.length > wanted || !fits(left, line))) break;
    lines.push(line);
    left = without(left, line);
    wanted -= line.length;
  }
  const next = places[lines.length]?.offset ?? found.next;
  return heading + lines.join('') + (next === undefined ? '' : notice(lines.length, next));
}

function headingOf({ requestedUrl }: TextPage, { phrase, total, length }: Places): string {
  const what = phrase === undefined ? 'Outline of' : `Matches of ${JSON.stringify(phrase)} in`;
  return `${what} ${requestedUrl} (${total} in ${length} characters). Each line begins with its start_index.`;
}

function nothingFound({ syntax }: TextPage, { phrase, total, length }: Places): string {
  const what = phrase === undefined ? 'headings' : `matches of ${JSON.stringify(excerpt(phrase, 40))}`;
  if (total > 0) return `No more ${what}: all ${total} lie before this start_index.`;
  const wider = syntax === 'converted' ? ', whole_page or raw' : '';
  return `No ${what} in ${length} characters. Try ${phrase === undefined ? 'find' : 'fewer words'}${wider}.`;
}
