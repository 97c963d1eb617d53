import { type Budget, excerpt, fitResult, paginate } from '@plumbline-mcp/kit';
import type { TextPage } from '../pages.ts';
import type { Places } from '../reading/places.ts';

/** An outline or the matches of a phrase: one line each, led by the start_index that reads it. */
export async function placesText(page: TextPage, found: Places, maxLength: number, budget: Budget) {
  if (found.places.length === 0) return nothingFound(page, found);
  const lineOf = ({ offset, text }: Places['places'][number], most = Infinity) =>
    `${offset}: ${excerpt(text, most)}`;
  let length = 0;
  const overMaxLength = found.places.findIndex((place) => {
    length += lineOf(place).length + 1;
    return length > maxLength;
  });
  // The room shrinks only when not even one line fits, and then shortens the heading and that line.
  return fitResult(budget, (room) => {
    const heading = room.limit < budget.limit ? 'start_index: text' : headingOf(page, found);
    return paginate(found.places, {
      budget,
      maxItems: overMaxLength < 0 ? undefined : Math.max(overMaxLength, 1),
      tool: 'fetch',
      continueAfter: (_last, next) => ({ start_index: next.offset }),
      continueAtEnd: found.next === undefined ? undefined : { start_index: found.next },
      render: ({ items, notice }) =>
        [heading, ...items.map((place) => lineOf(place, room.limit)), notice].filter(Boolean).join('\n'),
    });
  });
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
