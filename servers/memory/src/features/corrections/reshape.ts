import { UserError } from '@plumbline-mcp/kit';
import { collect } from '../../domain/collect.ts';
import type { Editor } from '../../domain/edits/editor.ts';
import { missingObservation, requireEntity } from '../../domain/finding/near.ts';
import type { Extra, Relation } from '../../domain/model.ts';
import { quote } from '../../domain/wording.ts';

const UNCHANGED = 'Nothing was changed.';

export async function renameEntity(editor: Editor, name: string, newName: string, newType?: string) {
  const { graph } = editor;
  const entity = await requireEntity(graph, name, UNCHANGED);
  const entityType = newType ?? entity.entityType;
  if (newName !== name && (await graph.entity(newName))) {
    throw new UserError(
      `An entity named ${quote(newName)} already exists. Choose another name, or use merge_entities if they are the same thing.`,
    );
  }
  const links = newName === name ? [] : await collect(graph.links(name));
  if (newName !== name || entityType !== entity.entityType) {
    await graph.updateEntity({ ...entity, name: newName, entityType });
    await editor.recordRename(entity, newName);
  }
  for (const link of links) {
    await graph.removeRelation(link.id);
    await graph.addRelation(withEnds(link, (end) => (end === name ? newName : end)));
    await graph.pace();
  }
  return { name: newName, entityType, relationsUpdated: links.length };
}

export async function mergeEntities(editor: Editor, names: string[], into: string) {
  const { graph } = editor;
  let target = await requireEntity(graph, into, UNCHANGED);
  const merged = [...new Set(names)].filter((name) => name !== into);
  if (merged.length === 0)
    throw new UserError(`Name at least one entity other than ${quote(into)} to merge.`);
  const moved = { observationsAdded: 0, relationsAdded: 0 };
  const rename = (end: string): string => (merged.includes(end) ? into : end);
  for (const name of merged) {
    const source = await requireEntity(graph, name, UNCHANGED);
    target = { ...target, extra: joinExtras(source.extra, target.extra) };
    await graph.updateEntity(target);
    const observations = await collect(graph.observations(source.id));
    await editor.removeEntity(source);
    await editor.recordRename(source, into);
    const copies = observations.map(({ text, createdAt, updatedAt }) => ({ text, createdAt, updatedAt }));
    moved.observationsAdded += (await editor.addObservations(target, copies)).length;
    for (const link of await collect(graph.links(name))) {
      await editor.removeRelation(link);
      const { id: _, ...copy } = withEnds(link, rename);
      // A relation between two of the duplicates says nothing once they are one.
      const isInternal = copy.from === copy.to && link.from !== link.to;
      if (!isInternal && (await editor.addRelation(copy))) moved.relationsAdded++;
    }
  }
  return { name: into, ...moved };
}

export async function replaceObservation(
  editor: Editor,
  entityName: string,
  oldText: string,
  newText: string,
) {
  const { graph } = editor;
  const entity = await requireEntity(graph, entityName, UNCHANGED);
  const [old] = await graph.observationsSaying(entity.id, [oldText]);
  if (!old) throw new UserError(`${await missingObservation(graph, entity, oldText)} ${UNCHANGED}`);
  const [twin] = await graph.observationsSaying(entity.id, [newText]);
  if (twin?.id === old.id) return { message: `The two texts are the same. ${UNCHANGED}` };
  if (twin) {
    await editor.removeObservations(entity, [old], twin.id);
    return { message: 'The old observation was deleted; the entity already had the new one.' };
  }
  await editor.replaceObservation(entity, old, newText);
  return { message: 'Observation replaced.' };
}

export function withEnds<Row extends Relation>(relation: Row, rename: (end: string) => string): Row {
  return { ...relation, from: rename(relation.from), to: rename(relation.to) };
}

/** The fields of both. Where they clash, the second wins. */
export function joinExtras(first: Extra, second: Extra): Extra {
  if (!first || !second || first === second) return second ?? first;
  return JSON.stringify({ ...JSON.parse(first), ...JSON.parse(second) });
}
