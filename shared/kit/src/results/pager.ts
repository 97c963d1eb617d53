import { type Budget, type Sizable, sizeOfResult } from './budget.ts';

// The pager never estimates. It builds the real result, with its notice and cursor, measures both of its forms,
// and builds a smaller one until that fits. `paginate` varies the number of items, and `fitResult` the room.

const PAGE = Symbol('page');

/**
 * Marks a result that its handler has cut to the budget. The kit truncates any other that is too large, but never a page,
 * whose cursor would skip what was cut. `paginate` and `fitResult` mark what they return, unless that is a string.
 */
export const asPage = <Result extends object>(result: Result): Result => ({ ...result, [PAGE]: true });

export const isPage = (result: object): boolean => PAGE in result;

const marked = <Result extends Sizable>(result: Result): Result =>
  typeof result === 'string' ? result : (asPage(result as object) as Result);

/** Some items of a list, and whether others follow. */
export interface Page<Item> {
  items: Item[];
  hasMore: boolean;
}

/** How `paginate` turns items into a result. */
export interface Pager<Item, Result> {
  budget: Budget;
  maxItems?: number | undefined;
  /** The tool that continues the list. Without it and `continueAfter`, a page has no notice, only `hasMore`. */
  tool?: string;
  /** Its other arguments, when the first page does not come from that tool. */
  toolArguments?: Record<string, unknown> | undefined;
  /** The arguments that continue between two items: usually a `cursor`. */
  continueAfter?(last: Item, next: Item): Record<string, unknown>;
  /** The arguments that continue after the source, when it stops before the list does. */
  continueAtEnd?: Record<string, unknown> | undefined;
  /** What the notice says that a page holds. */
  describe?(items: Item[]): string;
  /** Builds the whole result. It runs several times, so it must have no side effect. */
  render(page: Page<Item> & { nextCursor: string | undefined; notice: string | undefined }): Result;
}

const FIRST_CHECK = 16;

/**
 * The result with as many items as fit, and always one, so that paging advances. The source is read lazily.
 * @example
 * const after = decodeCursor('list_notes', cursor, z.int());
 * return paginate(notebook.after(after), {
 *   budget: ctx.budget,
 *   tool: 'list_notes',
 *   continueAfter: ({ id }) => ({ cursor: encodeCursor('list_notes', id) }),
 *   render: ({ items, nextCursor, notice }) => ({ structuredContent: { notes: items, nextCursor, notice } }),
 * });
 */
export async function paginate<Item, Result extends Sizable>(
  source: Iterable<Item> | AsyncIterable<Item>,
  pager: Pager<NoInfer<Item>, Result>,
): Promise<Result> {
  const { budget, tool = 'this tool', maxItems = Infinity, continueAfter, describe } = pager;
  const all: Item[] = [];
  const isTooLarge = (result: Result): boolean => sizeOfResult(budget, result) > budget.limit;
  const render = (count: number): Result => {
    const items = all.slice(0, count);
    const isCut = count < all.length;
    const next = isCut ? continueAfter?.(all[count - 1] as Item, all[count] as Item) : pager.continueAtEnd;
    const shown = describe?.(items) ?? `${count} shown`;
    const notice = next && partialNotice(shown, tool, next, pager.toolArguments);
    const nextCursor = next?.cursor as string | undefined;
    return pager.render({ items, hasMore: isCut || next !== undefined, nextCursor, notice });
  };

  let checkAt = FIRST_CHECK;
  for await (const item of source) {
    if (all.push(item) > maxItems) break;
    if (all.length < checkAt) continue;
    if (isTooLarge(render(checkAt))) break;
    checkAt *= 2;
  }

  // A binary search that tries the most first, since most lists fit whole.
  let [fewest, most] = [1, Math.min(all.length, maxItems)];
  let best: Result | undefined;
  for (let count = most; fewest <= most; count = Math.ceil((fewest + most) / 2)) {
    const result = render(count);
    if (isTooLarge(result)) most = count - 1;
    else [best, fewest] = [result, count + 1];
  }
  return marked(best ?? render(Math.min(all.length, 1)));
}

/** Enough for any character, so that paging advances even when a notice fills the whole budget. */
const MIN_ROOM = 16;

/**
 * For content with its own way of cutting, such as a file, a patch or a graph. `build` cuts the content to `room`
 * and returns the whole result. It runs again with less room until that result fits.
 */
export async function fitResult<Result extends Sizable>(
  budget: Budget,
  build: (room: Budget) => Result | Promise<Result>,
): Promise<Result> {
  // Each miss takes away more, since content that is smaller than the room does not shrink with it.
  for (let limit = budget.limit, power = 1; ; power *= 2) {
    const result = await build({ ...budget, limit: Math.max(limit, MIN_ROOM) });
    const share = budget.limit / sizeOfResult(budget, result);
    if (share >= 1 || limit <= MIN_ROOM) return marked(result);
    limit = Math.floor(limit * (share * 0.995) ** power);
  }
}

/** The sentence that marks a result as partial: what it holds, and the exact call that continues it. */
export function partialNotice(shown: string, tool: string, next: object, toolArguments?: object): string {
  const how = toolArguments ? 'with' : 'again with the same arguments and';
  return `[Partial result: ${shown}. To continue, call ${tool} ${how} ${JSON.stringify({ ...toolArguments, ...next })}.]`;
}
