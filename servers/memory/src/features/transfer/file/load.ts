import { collect } from '../../../domain/collect.ts';
import { asDrafts, type Editor } from '../../../domain/edits/editor.ts';
import type { StoredEntity } from '../../../domain/model.ts';
import type { KeptLine } from '../../../domain/store.ts';
import { joinExtras } from '../../corrections/reshape.ts';
import type { EntityRecord, FileRecord, RelationRecord } from './records.ts';

/** Adds what the graph lacks, and removes nothing. */
export async function mergeRecords(editor: Editor, records: AsyncIterable<FileRecord>): Promise<void> {
  const { graph } = editor;
  await graph.expectImport();
  const kept = await graph.keptLines();
  const keyOf = ({ bytes }: KeptLine): string => Buffer.from(bytes).toString('latin1');
  const alreadyKept = new Set(kept.map(keyOf));
  for await (const record of records) {
    if (record.kind === 'entity') await mergeEntity(editor, record);
    else if (record.kind === 'relation') await putRelation(editor, record, joinExtras);
    else if (!alreadyKept.has(keyOf(record))) {
      kept.push(record);
      editor.markChanged();
    }
    await graph.pace();
  }
  await graph.setKeptLines(kept);
}

/** Makes the graph equal to the records. What both have keeps its dates. */
export async function replaceWithRecords(editor: Editor, records: AsyncIterable<FileRecord>): Promise<void> {
  const { graph } = editor;
  const [entityIds, relationIds] = [new Set<number>(), new Set<number>()];
  const kept: KeptLine[] = [];
  for await (const record of records) {
    if (record.kind === 'entity') {
      const entity = await graph.entity(record.name);
      if (entity && !entityIds.has(entity.id)) await replaceEntity(editor, entity, record);
      else await mergeEntity(editor, record);
      entityIds.add((entity ?? (await graph.entity(record.name)))?.id ?? 0);
    } else if (record.kind === 'relation') {
      relationIds.add(await putRelation(editor, record, (_, given) => given));
    } else {
      kept.push(record);
    }
    await graph.pace();
  }
  for await (const entity of graph.entities())
    if (!entityIds.has(entity.id)) await editor.removeEntity(entity);
  for await (const row of graph.relations()) if (!relationIds.has(row.id)) await editor.removeRelation(row);
  await graph.setKeptLines(kept);
}

async function mergeEntity(editor: Editor, record: EntityRecord): Promise<void> {
  const entity = await editor.graph.entity(record.name);
  if (!entity) {
    await editor.addEntity(record, asDrafts(record.observations));
    return;
  }
  const updated = await update(editor, entity, entity.entityType, joinExtras(entity.extra, record.extra));
  await editor.addObservations(updated, asDrafts(record.observations));
}

async function replaceEntity(editor: Editor, old: StoredEntity, record: EntityRecord): Promise<void> {
  const { graph } = editor;
  const entity = await update(editor, old, record.entityType, record.extra);
  const wanted = new Set(record.observations);
  const present = await collect(graph.observations(entity.id));
  const dropped = present.filter(({ text }) => !wanted.has(text));
  await editor.removeObservations(entity, dropped);

  // Order is by id, so all that follows the first difference is stored anew, with its old dates.
  const staying = present.filter(({ text }) => wanted.has(text));
  const texts = [...wanted];
  const firstDifference = texts.findIndex((text, position) => text !== staying[position]?.text);
  if (firstDifference < 0) return;
  const moving = new Map(staying.slice(firstDifference).map((row) => [row.text, row]));
  for (const text of texts.slice(firstDifference)) {
    const row = moving.get(text);
    if (row) {
      await graph.removeObservation(row.id);
      await graph.addObservation(entity.id, { text, createdAt: row.createdAt, updatedAt: row.updatedAt });
    } else {
      await editor.append(entity, [{ text }]);
    }
  }
  await graph.updateEntity(entity);
  editor.markChanged();
}

async function update(editor: Editor, entity: StoredEntity, entityType: string, extra: string | null) {
  if (entity.entityType === entityType && entity.extra === extra) return entity;
  const updated = { ...entity, entityType, extra };
  await editor.graph.updateEntity(updated);
  editor.markChanged();
  return updated;
}

/** Returns the relation's id. */
async function putRelation(
  editor: Editor,
  record: RelationRecord,
  choose: typeof joinExtras,
): Promise<number> {
  const { graph } = editor;
  const added = await editor.addRelation(record);
  const present = added ? undefined : await graph.relation(record);
  if (!present) return added?.id ?? 0;
  const extra = choose(present.extra, record.extra);
  if (extra !== present.extra) {
    await graph.removeRelation(present.id);
    await graph.addRelation({ ...present, extra });
    editor.markChanged();
  }
  return present.id;
}
