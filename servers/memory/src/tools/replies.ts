import { type Budget, excerpt, fits, prettyJson, textBlock, without } from '@plumbline-mcp/kit';
import type { Dependencies } from '../dependencies.ts';
import type { Tally } from '../domain/edits/remove.ts';
import { asItem } from '../domain/pages/size.ts';
import { sentences } from '../domain/wording.ts';

/** Room for the notice of a cut, and the keys around the list. */
const ENVELOPE = 160;

/** The items of a write's result that fit. Everything was stored, whatever is shown. */
export function echo<Item>(items: Item[], budget: Budget, ...remarks: (string | false | undefined)[]) {
  const said = sentences(...remarks);
  const remark = said && excerpt(said, Math.floor(budget.limit / 3));
  let room = without(budget, JSON.stringify(remark ?? '')).limit - ENVELOPE;
  const cut = items.findIndex((item) => {
    room -= budget.sizeOf(asItem(item));
    return room < 0;
  });
  if (cut < 0) return { shown: items, notice: remark };
  const partial = `[Partial result: all ${items.length} were stored; ${cut} are shown. open_nodes reads them.]`;
  return { shown: items.slice(0, cut), notice: sentences(remark, partial) };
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
