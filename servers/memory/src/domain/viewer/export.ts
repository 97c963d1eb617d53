import { rename, rm, writeFile } from 'node:fs/promises';
import { UserError } from '@plumbline-mcp/kit';
import { bareRelation, type Counts, isoTime } from '../model.ts';
import { collect } from '../pace.ts';
import type { Reader, Store } from '../store.ts';
import { viewerHtml } from './html.ts';
import type { Snapshot } from './snapshot.ts';

/** A browser must hold all of it at once. */
const MAX_CHARS = 150_000_000;

/** Writes the viewer with the whole graph inside it, as one read-only page. */
export async function exportPage(store: Store, path: string): Promise<Counts> {
  const { snapshot, counts } = await store.read(async (graph) => ({
    snapshot: await snapshotOf(graph),
    counts: await graph.totals(),
  }));
  const draft = `${path}.${process.pid}.tmp`;
  try {
    await writeFile(draft, await viewerHtml(JSON.stringify(snapshot)), { mode: 0o600 });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
  return counts;
}

async function snapshotOf(graph: Reader): Promise<Snapshot> {
  const snapshot: Snapshot = { exportedAt: isoTime(Date.now()), entities: [], relations: [] };
  let chars = 0;
  const counted = <Item>(item: Item): Item => {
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
    snapshot.entities.push(counted({ name, entityType, facts }));
  }
  for await (const relation of graph.relations()) snapshot.relations.push(counted(bareRelation(relation)));
  return snapshot;
}
