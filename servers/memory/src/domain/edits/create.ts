import { missingEntities, requireEntity } from '../finding/near.ts';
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

export async function addObservations(editor: Editor, wanted: { entityName: string; contents: string[] }[]) {
  const results: { entityName: string; addedObservations: string[] }[] = [];
  const twins = new Twins(editor.graph);
  for (const { entityName, contents } of wanted) {
    const entity = await requireEntity(editor.graph, entityName, 'Nothing was saved.');
    const addedObservations = await editor.addObservations(entity, asDrafts(contents));
    await twins.checkFacts(entity, addedObservations);
    results.push({ entityName, addedObservations });
  }
  return { results, twins: twins.notices };
}
