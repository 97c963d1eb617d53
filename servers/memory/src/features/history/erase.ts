import { collect } from '../../domain/collect.ts';
import type { Editor } from '../../domain/edits/editor.ts';
import {
  deleteEntities,
  deleteObservations,
  deleteRelations,
  type ObservationsOf,
} from '../../domain/edits/remove.ts';
import { bareRelation, type Relation } from '../../domain/model.ts';
import type { EntryFilter, Reader } from '../../domain/store.ts';
import { type Alias, aliasesOf } from './identity.ts';
import { addTombstones, outlineOf } from './tombstones.ts';

export interface PurgeTargets {
  entityNames: string[];
  observations: ObservationsOf[];
  relations: Relation[];
}

/** The targets as a copy of the graph that was made at `time` names them, and the names that it must have from now on. */
export type Erased = (time: number) => PurgeTargets & { nameNow(name: string): string };

/** Removes the targets from the graph and the history. `hasFile` says that the user's file might bring them back. */
export async function purge(
  editor: Editor,
  targets: PurgeTargets,
  { wholeHistory, hasFile }: { wholeHistory: boolean; hasFile: boolean },
) {
  const { graph } = editor;
  const mentions = await mentionsOf(graph, targets);
  // Without the history, no later purge could tell whom a copy's former names mean.
  const renames = wholeHistory ? await datedRenames(graph) : [];
  const erased: Erased = (time) => ({
    ...toTargets(mentions.filter(({ aliases }) => !aliases.some((alias) => alias.meantAnotherAt(time)))),
    nameNow: (name) =>
      renames.reduce((now, { from, to, until }) => (now === from && time <= until ? to : now), name),
  });
  const outlines = hasFile ? await outlinesOf(graph, targets, mentions) : [];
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
  if (hasFile) await addTombstones(graph, fromGraph + fromHistory > 0 ? outlines : []);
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

/** A rename holds for the copies made until then, and for all if nothing has had the name since. */
async function datedRenames(graph: Reader) {
  const renames = [];
  for (const { from, to, changeId } of await graph.renames()) {
    const [latest] = await collect(graph.changes({ name: from }), 1);
    const [change] = await collect(graph.changes({ before: changeId + 1 }), 1);
    const isReused = latest?.id !== changeId || (await graph.entity(from));
    renames.push({ from, to, until: isReused ? (change?.at ?? 0) : Infinity });
  }
  return renames;
}

async function outlinesOf(
  graph: Reader,
  { entityNames }: PurgeTargets,
  mentions: Mention[],
): Promise<string[]> {
  const outlines: string[] = [];
  const names: string[] = [];
  const facts = new Set<string>();
  for (const { filter, aliases } of mentions) {
    if ('from' in filter) outlines.push(outlineOf('relation', filter.from, filter.to, filter.relationType));
    else if ('observation' in filter)
      outlines.push(outlineOf('observation', filter.name, filter.observation));
    else {
      names.push(filter.name);
      for (const changeId of aliases[0]?.changeIds ?? [])
        for await (const { kind, text } of graph.entries(changeId, filter.name))
          if (kind === 'observation') facts.add(text);
    }
  }
  for (const name of entityNames) {
    const entity = await graph.entity(name);
    for await (const { text } of entity ? graph.observations(entity.id) : []) facts.add(text);
  }
  const ofEntity = (name: string) => [
    outlineOf('entity', name),
    ...[...facts].map((fact) => outlineOf('entity', name, fact)),
  ];
  return [...outlines, ...names.flatMap(ofEntity)];
}
