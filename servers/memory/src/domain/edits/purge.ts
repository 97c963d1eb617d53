import { bareRelation, type Relation } from '../model.ts';
import type { Reader } from '../store.ts';
import type { Editor } from './editor.ts';
import { deleteEntities, deleteObservations, deleteRelations, type ObservationsOf } from './remove.ts';

export interface PurgeTargets {
  entityNames: string[];
  observations: ObservationsOf[];
  relations: Relation[];
}

/** Removes the targets from the graph and the history. `erased` adds their former names, for cleaning copies. */
export async function purge(editor: Editor, targets: PurgeTargets, wholeHistory: boolean) {
  const { graph } = editor;
  const erased = await underEveryName(graph, targets);
  editor.records = 'nothing';
  const tallies = [
    await deleteEntities(editor, targets.entityNames),
    await deleteObservations(editor, targets.observations),
    await deleteRelations(editor, targets.relations),
  ];
  const filters = [
    ...erased.entityNames.map((name) => ({ name })),
    ...erased.observations.flatMap(({ entityName: name, observations }) =>
      observations.map((observation) => ({ name, observation })),
    ),
    ...erased.relations,
  ];
  let fromHistory = 0;
  for (const filter of wholeHistory ? [undefined] : filters) {
    fromHistory += await graph.removeEntries(filter);
    await graph.pace();
  }
  if (fromHistory > 0) editor.markChanged();
  return {
    erased,
    fromGraph: tallies.reduce((sum, { deleted }) => sum + deleted, 0),
    fromHistory,
    misses: tallies.flatMap(({ misses }) => misses),
  };
}

/** The history and old copies know an entity by the names it had before a rename or a merge. */
async function underEveryName(graph: Reader, targets: PurgeTargets): Promise<PurgeTargets> {
  const renames = (await graph.renames()).toReversed();
  const namesOf = (name: string): string[] => {
    const names = new Set([name]);
    for (const { from, to } of renames) if (names.has(to)) names.add(from);
    return [...names];
  };
  return {
    entityNames: targets.entityNames.flatMap(namesOf),
    observations: targets.observations.flatMap(({ entityName, observations }) =>
      namesOf(entityName).map((name) => ({ entityName: name, observations })),
    ),
    relations: targets.relations.flatMap((relation) =>
      namesOf(relation.from).flatMap((from) =>
        namesOf(relation.to).map((to) => bareRelation({ ...relation, from, to })),
      ),
    ),
  };
}
