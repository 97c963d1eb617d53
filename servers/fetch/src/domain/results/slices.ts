import { advance, countCodePoints } from '@plumbline-mcp/documents';
import { type Budget, excerpt, fitResult, fits, remainingBudget, sliceWhole } from '@plumbline-mcp/kit';
import type { TextPage } from '../pages.ts';
import { notesOf } from './notes.ts';

// Programs match these sentences, so their wording is fixed.
const NO_MORE = '<error>No more content available.</error>';
const NOT_SIMPLIFIED = '<error>Page failed to be simplified from HTML</error>';
const truncated = (next: number): string =>
  `\n\n<error>Content truncated. Call the fetch tool with a start_index of ${next} to get more content.</error>`;
const prefixOf = ({ syntax, contentType }: TextPage): string =>
  syntax === 'converted'
    ? ''
    : `Content type ${excerpt(contentType)} cannot be simplified to markdown, but here is the raw content:\n`;

const MIN_CONTENT = 16;

interface Frame {
  /** From the fullest to the shortest. The first that leaves room for content is used. */
  headings: string[];
  trailer(next: number): string;
}

export function sliceText(page: TextPage, start: number, maxLength: number, budget: Budget): Promise<string> {
  const source = (url: string): string => `Contents of ${url}:\n`;
  const { requestedUrl } = page;
  const headings = [
    prefixOf(page) + source(requestedUrl),
    source(requestedUrl),
    source(excerpt(requestedUrl, 40)),
  ];
  return framed(page, start, maxLength, budget, { headings, trailer: truncated });
}

export async function promptText(page: TextPage, start: number, budget: Budget): Promise<string> {
  const notes = notesOf(page, budget);
  const ending = notes && `\n\n${notes}`;
  const trailer = (next: number): string =>
    `\n\n<error>Content truncated. Use the fetch prompt or tool with a start_index of ${next} for more.</error>`;
  const frame = { headings: [prefixOf(page)], trailer };
  return (
    (await framed(page, start, Number.POSITIVE_INFINITY, remainingBudget(budget, ending), frame)) + ending
  );
}

async function framed(page: TextPage, start: number, maxLength: number, budget: Budget, frame: Frame) {
  const { text } = page;
  const longestTrailer = frame.trailer(text.length);
  const leavesRoom = (heading: string) =>
    fits(remainingBudget(budget, MIN_CONTENT), heading + longestTrailer);
  const heading = frame.headings.find(leavesRoom) ?? '';
  if (text === '' && page.syntax === 'converted') return heading + NOT_SIMPLIFIED;
  const from = advance(text, 0, start);
  if (from === text.length) return heading + NO_MORE;

  const wanted = text.slice(from, advance(text, from, maxLength));
  return fitResult(budget, (room) => {
    const slice = longestStart(wanted, room);
    return (
      heading +
      slice +
      (from + slice.length < text.length ? frame.trailer(start + countCodePoints(slice)) : '')
    );
  });
}

/** Never empty, so that paging advances. */
function longestStart(text: string, budget: Budget): string {
  let start = sliceWhole(text, budget.limit);
  while (!fits(budget, start)) {
    start = sliceWhole(start, Math.floor((start.length * budget.limit) / budget.sizeOf(start)));
  }
  return start || text.slice(0, advance(text, 0, 1));
}
