import { UserError } from '@plumbline-mcp/kit';
import { missingEntities, missingObservation, requireEntity } from '../finding/near.ts';
import { Twins } from '../finding/twins.ts';
import { bareRelation, type Entity, type Relation } from '../model.ts';
import { asDrafts, type Editor } from './editor.ts';

export async function createEntities(editor: Editor, wanted: Entity[]) {
  const entities: Entity[] = [];
  const twins = new Twins(editor.graph);
  const skipped = new Set<string>();
  for (const { name, entityType, observations } of wanted) {
    if (await editor.graph.entity(name)) {
      skipped.add(name);
    } else {
      await twins.checkName(name);
      twins.compare(name, [...new Set(observations)]);
      await editor.addEntity({ name, entityType }, asDrafts(observations));
      entities.push({ name, entityType, observations: [...new Set(observations)] });
    }
  }
  return { entities, skipped: [...skipped], twins: twins.notices };
}

export async function createRelations(editor: Editor, wanted: Relation[]) {
  const relations: Relation[] = [];
  for (const relation of wanted)
    if (await editor.addRelation(relation)) relations.push(bareRelation(relation));
  const missingEnds: string[] = [];
  for (const name of new Set(wanted.flatMap(({ from, to }) => [from, to]))) {
    if (!(await editor.graph.entity(name))) missingEnds.push(name);
  }
  return { relations, missing: await missingEntities(editor.graph, missingEnds) };
}

export async function addObservations(
  editor: Editor,
  wanted: { entityName: string; contents: string[]; replaces?: string[] | undefined }[],
) {
  const results: { entityName: string; addedObservations: string[] }[] = [];
  const twins = new Twins(editor.graph);
  for (const { entityName, contents, replaces = [] } of wanted) {
    const entity = await requireEntity(editor.graph, entityName, 'Nothing was saved.');
    const addedObservations = await editor.addObservations(entity, asDrafts(contents));
    for (const [at, text] of [...new Set(replaces)].entries()) {
      const [old] = await editor.graph.observationsSaying(entity.id, [text]);
      if (!old)
        throw new UserError(`${await missingObservation(editor.graph, entity, text)} Nothing was saved.`);
      // They pair off in order, and the last new fact stands for the rest.
      const [successor] = await editor.graph.observationsSaying(
        entity.id,
        contents.slice(0, at + 1).slice(-1),
      );
      if (!successor)
        throw new UserError(
          'Nothing was saved, because replaces needs contents. To delete, use delete_observations.',
        );
      if (!contents.includes(text)) await editor.removeObservations(entity, [old], successor.id);
    }
    await twins.checkFacts(entity, addedObservations);
    results.push({ entityName, addedObservations });
  }
  return { results, twins: twins.notices };
}
