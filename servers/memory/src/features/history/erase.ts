import { type Editor, itemKey } from '../../domain/edits/editor.ts';
import {
  deleteEntities,
  deleteObservations,
  deleteRelations,
  type ObservationsOf,
} from '../../domain/edits/remove.ts';
import { bareRelation, type Relation } from '../../domain/model.ts';
import type { EntryFilter, Reader } from '../../domain/store.ts';
import { type Alias, aliasesOf } from './identity.ts';
import { addTombstones } from './tombstones.ts';

export interface PurgeTargets {
  entityNames: string[];
  observations: ObservationsOf[];
  relations: Relation[];
}

/** The targets as a copy of the graph that was made at `time` names them. */
export type Erased = (time: number) => PurgeTargets;

/** Removes the targets from the graph and the history. `hasFile` says that the user's file might bring them back. */
export async function purge(
  editor: Editor,
  targets: PurgeTargets,
  { wholeHistory, hasFile }: { wholeHistory: boolean; hasFile: boolean },
) {
  const { graph } = editor;
  const mentions = await mentionsOf(graph, targets);
  const erased: Erased = (time) =>
    toTargets(mentions.filter(({ aliases }) => !aliases.some((alias) => alias.meantAnotherAt(time))));
  editor.records = 'nothing';
  const tallies = [
    await deleteEntities(editor, targets.entityNames),
    await deleteObservations(editor, targets.observations),
    await deleteRelations(editor, targets.relations),
  ];
  let fromHistory = wholeHistory ? await graph.removeEntries() : 0;
  for (const { filter, aliases } of mentions) {
    const [first = [], second] = aliases.map(({ changeIds }) => changeIds);
    const also = new Set(second ?? first);
    fromHistory += await graph.removeEntries({ ...filter, changeIds: first.filter((id) => also.has(id)) });
    await graph.pace();
  }
  if (fromHistory > 0) editor.markChanged();
  const fromGraph = tallies.reduce((sum, { deleted }) => sum + deleted, 0);
  if (hasFile && fromGraph + fromHistory > 0)
    await addTombstones(
      graph,
      mentions.map(({ filter }) => keyOf(filter)),
    );
  return {
    erased,
    fromGraph,
    fromHistory,
    misses: tallies.flatMap(({ misses }) => misses),
  };
}

/** A target under one of the names that its entities have had. */
interface Mention {
  filter: EntryFilter;
  aliases: Alias[];
}

async function mentionsOf(graph: Reader, targets: PurgeTargets): Promise<Mention[]> {
  const mentions: Mention[] = [];
  for (const name of targets.entityNames) {
    for (const alias of await aliasesOf(graph, name))
      mentions.push({ filter: { name: alias.name }, aliases: [alias] });
  }
  for (const { entityName, observations } of targets.observations) {
    for (const alias of await aliasesOf(graph, entityName)) {
      for (const observation of observations)
        mentions.push({ filter: { name: alias.name, observation }, aliases: [alias] });
    }
  }
  for (const relation of targets.relations) {
    const ends = await aliasesOf(graph, relation.to);
    for (const from of await aliasesOf(graph, relation.from)) {
      for (const to of ends) {
        mentions.push({
          filter: bareRelation({ ...relation, from: from.name, to: to.name }),
          aliases: [from, to],
        });
      }
    }
  }
  return mentions;
}

function toTargets(mentions: Mention[]): PurgeTargets {
  const targets: PurgeTargets = { entityNames: [], observations: [], relations: [] };
  for (const { filter } of mentions) {
    if ('from' in filter) targets.relations.push(filter);
    else if ('observation' in filter)
      targets.observations.push({ entityName: filter.name, observations: [filter.observation] });
    else targets.entityNames.push(filter.name);
  }
  return targets;
}

function keyOf(filter: EntryFilter): string {
  if ('from' in filter) return itemKey('relation', filter.from, filter.to, filter.relationType);
  return 'observation' in filter
    ? itemKey('observation', filter.name, null, filter.observation)
    : itemKey('entity', filter.name);
}
