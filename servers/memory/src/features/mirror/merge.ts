// A three-way merge of the file and the graph. The file does not say which of our versions it was edited from, so
// `findBase` tells that from its content: the newest change whose additions it holds. What tools did after that
// version is replayed on the file's records, and the result replaces the graph.
import { collect } from '../../domain/collect.ts';
import { itemKey } from '../../domain/edits/editor.ts';
import { type Dates, datesOf, type Relation, type StoredEntity } from '../../domain/model.ts';
import type { Reader } from '../../domain/store.ts';
import { withEnds } from '../corrections/reshape.ts';
import { namesSince } from '../history/put-back.ts';
import { purgedSince } from '../history/tombstones.ts';
import type { EntityRecord, FileRecord } from '../transfer/file/records.ts';

/** How many of the newest additions are looked for in the file. */
const MAX_CLUES = 100_000;

const relationKey = ({ from, to, relationType }: Relation): string =>
  itemKey('relation', from, to, relationType);

/** `versions` are the revisions that the file has held, oldest first. */
export async function findBase(
  graph: Reader,
  versions: number[],
  records: AsyncIterable<FileRecord>,
): Promise<number> {
  const [oldest = 0, newest = 0] = [versions[0], versions.at(-1)];
  const clues = new Map<string, number>();
  for await (const { id, action } of graph.changes({ before: newest + 1 })) {
    if (id <= oldest || clues.size > MAX_CLUES) break;
    // What these two add was in earlier versions too.
    if (action === 'restore' || action === 'import') continue;
    for await (const { effect, kind, name, target, text } of graph.entries(id)) {
      if (effect === 'added') clues.set(itemKey(kind, name, target, text), id);
      else if (action === 'rename_entity' && target && target !== name)
        clues.set(itemKey('entity', target), id);
    }
  }
  if (oldest === newest) return newest;
  let seen = 0;
  let isEmpty = true;
  for await (const record of records) {
    isEmpty = false;
    for (const key of keysOf(record)) seen = Math.max(seen, clues.get(key) ?? 0);
  }
  return isEmpty ? newest : (versions.find((version) => version >= seen) ?? newest);
}

function keysOf(record: FileRecord): string[] {
  if (record.kind !== 'entity') return record.kind === 'relation' ? [relationKey(record)] : [];
  const { name, observations } = record;
  return [itemKey('entity', name), ...observations.map((text) => itemKey('observation', name, null, text))];
}

/** What the file lacked and was kept, what it still had though it was deleted, and whether any of that was purged. */
export interface Differences {
  kept: number;
  dropped: number;
  hasPurged: boolean;
}

/** The changes after `base`. Imports up to `synced` came from the file itself, so they are not news to it. */
async function changesAfter(graph: Reader, base: number, synced: number) {
  const nameNow = await namesSince(graph, base);
  const [added, removed, retyped] = [new Set<string>(), new Set<string>(), new Set<string>()];
  // Imports and purged changes have no entries, but their rows carry the time of the change.
  const times = new Set<number>();
  for await (const { id, at, action } of graph.changes({})) {
    if (id <= base) break;
    if (action === 'import' && id <= synced) continue;
    times.add(at);
    for await (const entry of graph.entries(id)) {
      const { effect, kind, text } = entry;
      const [name, target] = [nameNow(entry.name), entry.target && nameNow(entry.target)];
      if (effect === 'renamed') retyped.add(JSON.stringify([name, text]));
      else (effect === 'added' ? added : removed).add(itemKey(kind, name, target, text));
      if (effect !== 'removed' && kind !== 'relation') added.add(itemKey('entity', name));
    }
  }
  return { nameNow, added, removed, retyped, times, isPurged: await purgedSince(graph, base) };
}

/** The records as they would be had the file seen the changes since `base`. Counts into `differences`. */
export async function* rebased(
  graph: Reader,
  { base, synced }: { base: number; synced: number },
  records: AsyncIterable<FileRecord>,
  differences: Differences,
): AsyncIterable<FileRecord> {
  const { nameNow, added, removed, retyped, times, isPurged } = await changesAfter(graph, base, synced);
  if (times.size === 0) return yield* records;
  const purgedNames = new Set<string>();
  const isGone = (key: string, wasPurged: boolean): boolean => {
    differences.hasPurged ||= wasPurged;
    if (wasPurged || removed.has(key)) differences.dropped++;
    return wasPurged || removed.has(key);
  };
  const factsOf = (entity: StoredEntity | undefined) =>
    entity ? collect(graph.observations(entity.id)) : [];

  async function rebaseEntity(record: EntityRecord): Promise<EntityRecord | undefined> {
    const name = nameNow(record.name);
    const entity = await graph.entity(name);
    const wasPurged = !entity && isPurged('entity', record.name, ...record.observations.slice(0, 1));
    const isEntityGone = !entity && isGone(itemKey('entity', name), wasPurged);
    if (wasPurged) return void purgedNames.add(record.name);
    const stored = await factsOf(entity);
    const [inGraph, inFile] = [new Set(stored.map(({ text }) => text)), new Set(record.observations)];
    const keyOf = (text: string): string => itemKey('observation', name, null, text);
    const staying = record.observations.filter(
      (text) => inGraph.has(text) || !isGone(keyOf(text), isPurged('observation', record.name, text)),
    );
    if (isEntityGone && staying.length === 0) return undefined;
    const newer = stored
      .filter(({ text, updatedAt }) => !inFile.has(text) && (times.has(updatedAt) || added.has(keyOf(text))))
      .map(({ text }) => text);
    differences.kept += newer.length;
    const { entityType } = (retyped.has(JSON.stringify([name, record.entityType])) && entity) || record;
    return { ...record, name, entityType, observations: [...staying, ...newer] };
  }

  const inFile = new Set<string>();
  for await (const record of records) {
    if (record.kind === 'entity') {
      const entity = await rebaseEntity(record);
      if (!entity) continue;
      inFile.add(itemKey('entity', entity.name));
      yield entity;
    } else if (record.kind === 'relation') {
      const relation = withEnds(record, nameNow);
      const key = relationKey(relation);
      const { from, to, relationType } = record;
      const wasPurged =
        purgedNames.has(from) || purgedNames.has(to) || isPurged('relation', from, to, relationType);
      if (!(await graph.relation(relation)) && isGone(key, wasPurged)) continue;
      inFile.add(key);
      yield relation;
    } else {
      yield record;
    }
  }
  for await (const entity of graph.entities()) {
    const key = itemKey('entity', entity.name);
    if (inFile.has(key) || !(added.has(key) || times.has(entity.createdAt))) continue;
    differences.kept++;
    yield { kind: 'entity', ...entity, observations: (await factsOf(entity)).map(({ text }) => text) };
  }
  for await (const relation of graph.relations()) {
    const key = relationKey(relation);
    if (inFile.has(key) || !(added.has(key) || times.has(relation.createdAt))) continue;
    differences.kept++;
    yield { kind: 'relation', ...relation };
  }
}

/** When the things that the last import removed were stored, in case the file brings them back. */
export async function datesOfRemoved(
  graph: Reader,
  changeId: number | undefined,
): Promise<Map<string, Dates>> {
  const dates = new Map<string, Dates>();
  for await (const entry of changeId ? graph.entries(changeId) : [])
    dates.set(itemKey(entry.kind, entry.name, entry.target, entry.text), datesOf(entry));
  return dates;
}
