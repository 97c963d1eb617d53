import { UserError } from '@plumbline-mcp/kit';
import { collect } from '../../domain/collect.ts';
import { bareRelation, type Counts, isoTime } from '../../domain/model.ts';
import type { Reader, Store } from '../../domain/store.ts';
import { linesOf } from '../transfer/file/lines.ts';
import { verbatim } from '../transfer/file/records.ts';
import { replaceRecords, requireReplaceable } from '../transfer/file/save.ts';
import { SNAPSHOT_TAG, viewerHtml } from './html.ts';
import type { Snapshot } from './snapshot.ts';

/** A browser must hold all of it at once. */
const MAX_CHARS = 150_000_000;

/** Writes the viewer with the whole graph inside it, as one read-only page. */
export async function exportPage(store: Store, path: string): Promise<Counts> {
  await requireReplaceable(path, 'a page that this server wrote', isOurPage);
  const { snapshot, counts } = await store.read(async (graph) => ({
    snapshot: await snapshotOf(graph),
    counts: await graph.totals(),
  }));
  await replaceRecords(path, [verbatim(await viewerHtml(JSON.stringify(snapshot)))]);
  return counts;
}

const isOurPage = async (path: string): Promise<boolean> =>
  (await collect(linesOf(path), 10)).some((line) => line.startsWith(SNAPSHOT_TAG));

async function snapshotOf(graph: Reader): Promise<Snapshot> {
  const snapshot: Snapshot = { exportedAt: isoTime(Date.now()), entities: [], relations: [] };
  let chars = 0;
  const tallied = <Item>(item: Item): Item => {
    chars += JSON.stringify(item).length;
    if (chars <= MAX_CHARS) return item;
    throw new UserError(
      'The graph is over 150 million characters, too large for one page. Export it as JSONL.',
    );
  };
  for await (const { id, name, entityType } of graph.entities()) {
    const facts = (await collect(graph.observations(id))).map(({ text, updatedAt }) => ({
      text,
      date: isoTime(updatedAt),
    }));
    snapshot.entities.push(tallied({ name, entityType, facts }));
  }
  for await (const relation of graph.relations()) snapshot.relations.push(tallied(bareRelation(relation)));
  return snapshot;
}
