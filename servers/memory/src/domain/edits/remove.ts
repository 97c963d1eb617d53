import { MAX_NAMED } from '@plumbline-mcp/kit';
import { missingEntity, missingObservation, missingRelation } from '../finding/near.ts';
import type { Relation } from '../model.ts';
import type { Editor } from './editor.ts';

export interface ObservationsOf {
  entityName: string;
  observations: string[];
}

/** What a deletion found and what it did not. */
export interface Tally {
  deleted: number;
  missed: number;
  /** A sentence for each of the first few misses, with its near match. */
  misses: string[];
}

const emptyTally = (): Tally => ({ deleted: 0, missed: 0, misses: [] });

async function miss(tally: Tally, explain: () => Promise<string>, howMany = 1): Promise<void> {
  tally.missed += howMany;
  if (tally.misses.length < MAX_NAMED) tally.misses.push(await explain());
}

export async function deleteEntities(editor: Editor, names: string[]): Promise<Tally> {
  const tally = emptyTally();
  for (const name of new Set(names)) {
    const entity = await editor.graph.entity(name);
    if (entity) await editor.removeEntity(entity);
    const links = await editor.removeLinks(name);
    const note = links > 0 ? ` The relations that named it (${links}) were deleted.` : '';
    if (entity) tally.deleted++;
    else await miss(tally, async () => `${await missingEntity(editor.graph, name)}${note}`);
  }
  return tally;
}

export async function deleteObservations(editor: Editor, deletions: ObservationsOf[]): Promise<Tally> {
  const { graph } = editor;
  const tally = emptyTally();
  for (const { entityName, observations } of deletions) {
    const entity = await graph.entity(entityName);
    if (!entity) {
      await miss(tally, () => missingEntity(graph, entityName), observations.length);
      continue;
    }
    const found = await graph.observationsSaying(entity.id, observations);
    await editor.removeObservations(entity, found);
    tally.deleted += found.length;
    const missing = new Set(observations);
    for (const { text } of found) missing.delete(text);
    for (const text of missing) await miss(tally, () => missingObservation(graph, entity, text));
  }
  return tally;
}

export async function deleteRelations(editor: Editor, relations: Relation[]): Promise<Tally> {
  const tally = emptyTally();
  for (const relation of relations) {
    const found = await editor.graph.relation(relation);
    if (found) {
      await editor.removeRelation(found);
      tally.deleted++;
    } else {
      await miss(tally, () => missingRelation(editor.graph, relation));
    }
  }
  return tally;
}
