import type { Reader, Replaced } from '../../domain/store.ts';

/** Only the newest replacements are searched. */
const MAX_PAST_FACTS = 1000;

/** Replaced facts, each dated from when its wording was stored. One whose successor was deleted is gone with it. */
export async function pastFacts(graph: Reader): Promise<Replaced[]> {
  const rows = (await graph.replaced(MAX_PAST_FACTS)).toReversed();
  const lastReplaced = new Map<number, number>();
  return rows.map((row) => {
    const createdAt = lastReplaced.get(row.rowId) ?? row.createdAt;
    lastReplaced.set(row.rowId, row.replacedAt);
    return { ...row, createdAt };
  });
}
