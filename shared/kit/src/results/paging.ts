import { AsyncLocalStorage } from 'node:async_hooks';
import type * as z from 'zod';
import { UserError } from '../errors.ts';
import type { Budget } from './budget.ts';

const CURSOR_VERSION = 1;

/** The subject of the call that is running. It is ambient, so that no pager can forget it. */
const cursorOwner = new AsyncLocalStorage<string>();

/** Cursors made during `work` are refused for any other subject. Without one this costs nothing. */
export function withCursorsOf<Result>(subject: string | undefined, work: () => Result): Result {
  return subject === undefined ? work() : cursorOwner.run(subject, work);
}

/**
 * A cursor holds the key to resume after, so it survives changes to the list and works on any replica.
 * `query` is whatever defines the list (its name and filters); a cursor made for another query is refused.
 */
export function encodeCursor(query: unknown, key: unknown): string {
  return Buffer.from(JSON.stringify([CURSOR_VERSION, fingerprint(query), key])).toString('base64url');
}

/** The key inside `cursor`, or undefined for the first page. */
export function decodeCursor<Key>(
  query: unknown,
  cursor: string | undefined,
  keySchema: z.ZodType<Key>,
): Key | undefined {
  if (cursor === undefined || cursor === '') return undefined;
  const [version, madeFor, key] = parseCursor(cursor);
  const parsed = keySchema.safeParse(key);
  if (version === CURSOR_VERSION && madeFor === fingerprint(query) && parsed.success) return parsed.data;
  throw new UserError(
    'Invalid cursor: it is damaged or belongs to a call with other arguments. ' +
      'Repeat the earlier call with the cursor it returned, or leave the cursor out to start again.',
  );
}

function parseCursor(cursor: string): unknown[] {
  try {
    const parts: unknown = JSON.parse(Buffer.from(cursor, 'base64url').toString());
    return Array.isArray(parts) ? parts : [];
  } catch {
    return [];
  }
}

/** FNV-1a. It catches mix-ups, not forgery: a cursor grants nothing, so each page checks access anew. */
function fingerprint(query: unknown): string {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(JSON.stringify([cursorOwner.getStore(), query])))
    hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(36);
}

export interface Page<Item> {
  items: Item[];
  hasMore: boolean;
}

export interface PageLimits<Item> {
  budget: Budget;
  /** The text that the item adds to the result, separator included. */
  render(item: Item): string;
  maxItems?: number;
}

/** Takes items until the budget or `maxItems` is reached. It always takes one, so that paging advances. */
export async function takePage<Item>(
  source: Iterable<Item> | AsyncIterable<Item>,
  { budget, render, maxItems = Number.POSITIVE_INFINITY }: PageLimits<Item>,
): Promise<Page<Item>> {
  const items: Item[] = [];
  let used = 0;
  for await (const item of source) {
    used += budget.sizeOf(render(item));
    if (items.length >= maxItems || (used > budget.limit && items.length > 0))
      return { items, hasMore: true };
    items.push(item);
  }
  return { items, hasMore: false };
}

/** The sentence that marks a result as partial: what it holds, and the exact call that continues it. */
export function partialNotice(shown: string, tool: string, nextArguments: Record<string, unknown>): string {
  const call = `call ${tool} again with the same arguments and ${JSON.stringify(nextArguments)}`;
  return `[Partial result: ${shown}. To continue, ${call}.]`;
}
