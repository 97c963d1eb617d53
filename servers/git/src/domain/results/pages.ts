import {
  type Budget,
  decodeCursor,
  encodeCursor,
  partialNotice,
  sha256,
  takePage,
  UserError,
  without,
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
  if (!toolArguments) return partialNotice(shown, tool, { ...next });
  const call = `${tool} with ${JSON.stringify({ ...toolArguments, ...next })}`;
  return `[Partial result: ${shown}. To continue, call ${call}.]`;
}

/** Stands for a key in a cursor, which has to stay short however long a path is. */
export const digest = (key: string | Buffer): string => sha256().update(key).digest('base64url').slice(0, 8);

export const changedSince = (): UserError =>
  new UserError('What this cursor points to has changed since its page. Start again without the cursor.');

export interface Listing<Item> {
  /** Whatever defines the list. */
  query: unknown;
  /** Plural, for the notice. */
  noun: string;
  keyOf(item: Item): string;
  /** The text that the item adds to the result, separator included. */
  render(item: Item): string;
  total?: number;
  maxItems?: number | undefined;
}

export interface ListPage<Item> {
  items: Item[];
  nextCursor?: string;
  notice?: string;
}

/** One page of a list. Its cursor names the items on both sides of the cut, so either may go away. */
export async function pageOf<Item>(
  source: Iterable<Item> | AsyncIterable<Item>,
  { query, noun, keyOf, render, total, maxItems }: Listing<Item>,
  request: PageRequest,
): Promise<ListPage<Item>> {
  const cut = decodeCursor(query, request.cursor, z.tuple([z.string(), z.string()]));
  const seen: Item[] = [];
  async function* resumed(): AsyncGenerator<Item> {
    let isPast = cut === undefined;
    for await (const item of source) {
      const key = isPast ? undefined : digest(keyOf(item));
      if (isPast || key === cut?.[1]) {
        isPast = true;
        seen.push(item);
        yield item;
      } else isPast = key === cut?.[0];
    }
    if (!isPast) throw changedSince();
  }
  const partial = (length: number): Required<ListPage<Item>> => {
    const nextCursor = encodeCursor(
      query,
      seen
        .slice(length - 1, length + 1)
        .map(keyOf)
        .map(digest),
    );
    const shown = total === undefined ? `more ${noun} follow` : `${length} of ${total} ${noun}`;
    const notice = noticeFor(request, shown, { cursor: nextCursor });
    return { items: seen.slice(0, length), nextCursor, notice };
  };

  const { items, hasMore } = await takePage(resumed(), { budget: request.budget, render, maxItems });
  if (!hasMore) return { items };
  const { notice, nextCursor } = partial(items.length);
  // The structured form holds the cursor a second time.
  const budget = without(request.budget, `\n\n${notice}${nextCursor}`);
  return partial((await takePage(items, { budget, render })).items.length);
}

export interface Row {
  key: string;
  text: string;
}

/** One page of a list of lines, as text. */
export async function pageOfRows(
  rows: Iterable<Row> | AsyncIterable<Row>,
  listing: Omit<Listing<Row>, 'keyOf' | 'render'>,
  request: PageRequest,
): Promise<string> {
  const ways = { keyOf: ({ key }: Row) => key, render: ({ text }: Row) => `${text}\n` };
  const { items, notice } = await pageOf(rows, { ...listing, ...ways }, request);
  return lines(items.map(({ text }) => text).join('\n'), notice);
}

/** The same request, with room kept for text that the caller adds. */
export const keeping = (request: PageRequest, used: string | number): PageRequest => ({
  ...request,
  budget: without(request.budget, used),
});
