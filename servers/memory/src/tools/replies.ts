import { type Budget, excerpt, fits, prettyJson, textBlock, without } from '@plumbline-mcp/kit';
import type { Dependencies } from '../dependencies.ts';
import type { Tally } from '../domain/edits/remove.ts';
import { asItem } from '../domain/pages/size.ts';
import { sentences } from '../domain/wording.ts';

/** Room for the notice of a cut, and the keys around the list. */
const ENVELOPE = 160;

/** The items of a write's result that fit. Everything was stored, whatever is shown. */
export function echo<Item extends object>(
  items: Item[],
  budget: Budget,
  ...remarks: (string | false | undefined)[]
) {
  const said = sentences(...remarks);
  const remark = said && excerpt(said, Math.floor(budget.limit / 3));
  const room = without(without(budget, JSON.stringify(remark ?? '')), ENVELOPE);
  const shown = leading(items, room, 2);
  if (shown.length === items.length) return { shown, notice: remark };
  // An empty list would read as if nothing had been stored.
  if (shown.length === 0) shown.push(...items.slice(0, 1).map((item) => withShorterLists(item, room)));
  const partial = `[Partial result: all ${items.length} were stored whole; only the start is shown. open_nodes reads them.]`;
  return { shown, notice: sentences(remark, partial) };
}

function leading<Item>(items: Item[], budget: Budget, depth: number): Item[] {
  let used = 0;
  const cut = items.findIndex((item) => {
    used += budget.sizeOf(asItem(item, depth));
    return used > budget.limit;
  });
  return cut < 0 ? items : items.slice(0, cut);
}

function withShorterLists<Item extends object>(item: Item, budget: Budget): Item {
  const half = without(budget, Math.ceil(budget.limit / 2));
  const shorten = ([key, field]: [string, unknown]) => [
    key,
    Array.isArray(field) ? leading(field, half, 4) : field,
  ];
  return Object.fromEntries(Object.entries(item).map(shorten));
}

/** The official text is the bare list, so anything more to say goes in a block of its own. */
export function listContent({ shown, notice }: { shown: unknown[]; notice: string | undefined }) {
  return [textBlock(prettyJson(shown)), ...(notice ? [textBlock(notice)] : [])];
}

export function deletionReply(
  kind: 'Entities' | 'Observations' | 'Relations',
  { deleted, missed, misses, changeId }: Tally & { changeId: number | undefined },
  { file }: Dependencies,
  budget: Budget,
) {
  const outcome =
    deleted > 0
      ? `${kind} deleted successfully${missed > 0 ? `: ${deleted} of ${deleted + missed}.` : ''}`
      : `${changeId ? `No ${kind.toLowerCase()} were` : 'Nothing was'} deleted.`;
  const whole = [outcome, ...misses, file?.failure].filter(Boolean).join('\n');
  const message = fits(without(budget, 40), whole) ? whole : excerpt(whole, Math.floor(budget.limit / 2));
  return { content: [textBlock(message)], structuredContent: { success: true, message, deleted, changeId } };
}
