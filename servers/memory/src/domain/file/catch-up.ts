import { withEnds } from '../edits/reshape.ts';
import { namesSince } from '../edits/restore.ts';
import type { Reader } from '../store.ts';
import type { FileRecord } from './records.ts';

/** The records as they would be had the file seen the deletions and renames since a revision. */
export async function* caughtUp(
  graph: Reader,
  revision: number,
  records: AsyncIterable<FileRecord>,
): AsyncIterable<FileRecord> {
  const nameNow = await namesSince(graph, revision);
  const removed = new Set<string>();
  const reshaped = new Set<string>();
  const key = (...parts: (string | null)[]): string => JSON.stringify(parts);
  for await (const { id } of graph.changes({})) {
    if (id <= revision) break;
    for await (const { effect, kind, name, target, text } of graph.entries(id)) {
      if (kind === 'entity') reshaped.add(nameNow(target ?? name));
      if (effect === 'removed') removed.add(key(kind, nameNow(name), target && nameNow(target), text));
    }
  }
  for await (const record of records) {
    if (record.kind === 'entity') {
      const name = nameNow(record.name);
      const observations = record.observations.filter(
        (text) => !removed.has(key('observation', name, null, text)),
      );
      const isGone = removed.has(key('entity', name, null, record.entityType)) && observations.length === 0;
      const { entityType } = (reshaped.has(name) && (await graph.entity(name))) || record;
      if (!isGone) yield { ...record, name, entityType, observations };
    } else if (record.kind === 'relation') {
      const relation = withEnds(record, nameNow);
      if (!removed.has(key('relation', relation.from, relation.to, relation.relationType))) yield relation;
    } else {
      yield record;
    }
  }
}
