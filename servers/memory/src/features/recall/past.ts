import type { Wording } from '../../domain/model.ts';
import type { Reader, Replaced } from '../../domain/store.ts';

/** Only the newest replacements are searched. */
const MAX_PAST_FACTS = 1000;

/** Replaced facts, each with the id of what stands for it now. One whose successor was deleted is gone with it. */
export async function pastFacts(graph: Reader): Promise<Replaced[]> {
  const rows = await graph.replaced(MAX_PAST_FACTS);
  const [successors, seen] = [new Map<number, number>(), new Set<string>()];
  return rows.flatMap((row, at) => {
    const { updatedAt, successor = row.rowId }: Wording = JSON.parse(row.extra ?? '{}');
    const rowId = successors.get(successor) ?? successor;
    successors.set(row.rowId, rowId);
    // Earlier releases did not record when a wording was stored, but the replacement before it tells.
    const before = rows.find(
      (other, index) => index > at && other.rowId === row.rowId && other.text !== row.text,
    );
    const key = `${rowId} ${row.text}`;
    if (seen.has(key)) return [];
    seen.add(key);
    return { ...row, rowId, createdAt: updatedAt ?? before?.replacedAt ?? row.createdAt };
  });
}
