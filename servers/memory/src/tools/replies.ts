import {
  type Budget,
  excerpt,
  fitResult,
  prettyJson,
  remainingBudget,
  type Sizable,
  textBlock,
} from '@plumbline-mcp/kit';
import type { Tally } from '../domain/edits/remove.ts';
import { asItem } from '../domain/pages/size.ts';
import { sentences } from '../domain/wording.ts';

/** The result of a write, with as many of its items as fit. Everything was stored, whatever is shown. */
export function writeReceipt<Item extends object, Result extends Sizable>(
  items: Item[],
  budget: Budget,
  remarks: (string | false | undefined)[],
  render: (shown: Item[], notice: string | undefined) => Result,
): Promise<Result> {
  const said = sentences(...remarks);
  const remark = said && excerpt(said, Math.floor(budget.limit / 3));
  const partial = `[Partial result: all ${items.length} were stored whole; only the start is shown. open_nodes reads them.]`;
  return fitResult(budget, (room) => {
    const shown = leading(items, room, 2);
    if (shown.length === items.length) return render(shown, remark);
    // An empty list would read as if nothing had been stored.
    if (shown.length === 0) shown.push(...items.slice(0, 1).map((item) => withShorterLists(item, room)));
    return render(shown, sentences(remark, partial));
  });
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
  const half = remainingBudget(budget, Math.ceil(budget.limit / 2));
  const shorten = ([key, field]: [string, unknown]) => [
    key,
    Array.isArray(field) ? leading(field, half, 4) : field,
  ];
  return Object.fromEntries(Object.entries(item).map(shorten));
}

/** The official text is the bare list, so anything more to say goes in a block of its own. */
export function listContent(shown: unknown[], notice: string | undefined) {
  return [textBlock(prettyJson(shown)), ...(notice ? [textBlock(notice)] : [])];
}

export function deletionReply(
  kind: 'Entities' | 'Observations' | 'Relations',
  { deleted, missed, misses, changeId }: Tally & { changeId: number | undefined },
  budget: Budget,
) {
  const outcome =
    deleted > 0
      ? `${kind} deleted successfully${missed > 0 ? `: ${deleted} of ${deleted + missed}.` : ''}`
      : `${changeId ? `No ${kind.toLowerCase()} were` : 'Nothing was'} deleted.`;
  const whole = [outcome, ...misses].filter(Boolean).join('\n');
  // The first block is the official text, so the id that `restore` takes has a block of its own.
  const receipt = changeId === undefined ? [] : [textBlock(`[changeId: ${changeId}]`)];
  return fitResult(budget, (room) => {
    const message = excerpt(whole, room.limit);
    return {
      content: [textBlock(message), ...receipt],
      structuredContent: { success: true, message, deleted, changeId },
    };
  });
}
