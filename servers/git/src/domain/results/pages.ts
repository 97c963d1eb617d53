import {
  type Budget,
  decodeCursor,
  encodeCursor,
  paginate,
  partialNotice,
  remainingBudget,
  type Sizable,
  sha256,
  UserError,
} from '@plumbline-mcp/kit';
import * as z from 'zod';
import { lines } from './text.ts';

/** Which page a caller wants, and how it would ask for the next. */
export interface PageRequest {
  budget: Budget;
  cursor?: string | undefined;
  tool: string;
  /** The tool's arguments, spelled out when the first page came from a resource or a prompt. */
  toolArguments?: Record<string, unknown>;
}

export function noticeFor({ tool, toolArguments }: PageRequest, shown: string, next: object): string {
  return partialNotice(shown, tool, next, toolArguments);
}

/** Stands for a key in a cursor, which has to stay short however long a path is. */
export const digest = (key: string | Buffer): string => sha256().update(key).digest('base64url').slice(0, 8);

export const changedSince = (): UserError =>
  new UserError('What this cursor points to has changed since its page. Start again without the cursor.');

export interface Listing<Item, Result> {
  /** Whatever defines the list. */
  query: unknown;
  /** Plural, for the notice. */
  noun: string;
  keyOf(item: Item): string;
  render(page: ListPage<Item>): Result;
  total?: number;
  maxItems?: number | undefined;
}

export interface ListPage<Item> {
  items: Item[];
  nextCursor?: string | undefined;
  notice?: string | undefined;
}

/** One page of a list. Its cursor names the items on both sides of the cut, so either may go away. */
export function pageOf<Item, Result extends Sizable>(
  source: Iterable<Item> | AsyncIterable<Item>,
  { query, noun, keyOf, render, total, maxItems }: Listing<NoInfer<Item>, Result>,
  request: PageRequest,
): Promise<Result> {
  const cut = decodeCursor(query, request.cursor, z.tuple([z.string(), z.string()]));
  async function* resumed(): AsyncGenerator<Item> {
    let isPast = cut === undefined;
    for await (const item of source) {
      const key = isPast ? undefined : digest(keyOf(item));
      if (isPast || key === cut?.[1]) {
        isPast = true;
        yield item;
      } else isPast = key === cut?.[0];
    }
    if (!isPast) throw changedSince();
  }
  return paginate(resumed(), {
    ...request,
    maxItems,
    continueAfter: (last, next) => ({ cursor: encodeCursor(query, [last, next].map(keyOf).map(digest)) }),
    describe: ({ length }) => (total === undefined ? `more ${noun} follow` : `${length} of ${total} ${noun}`),
    render,
  });
}

export interface Row {
  key: string;
  text: string;
}

/** One page of a list of lines, as text. */
export function pageOfRows(
  rows: Iterable<Row> | AsyncIterable<Row>,
  listing: Omit<Listing<Row, string>, 'keyOf' | 'render'>,
  request: PageRequest,
): Promise<string> {
  const render = ({ items, notice }: ListPage<Row>) =>
    lines(items.map(({ text }) => text).join('\n'), notice);
  return pageOf(rows, { ...listing, keyOf: ({ key }) => key, render }, request);
}

/** The same request, with room kept for text that the caller adds. */
export const reserving = (request: PageRequest, used: string | number): PageRequest => ({
  ...request,
  budget: remainingBudget(request.budget, used),
});
