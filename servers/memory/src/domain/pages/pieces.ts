import * as z from 'zod';
import type { StoredEntity, StoredObservation, StoredRelation } from '../model.ts';
import type { Reader } from '../store.ts';

/** An entity in a result. Lower ranks come first, and equal ones in the order of their creation. */
export interface Ranked {
  id: number;
  rank: number;
}

export const inOrder = (a: Ranked, b: Ranked): number => a.rank - b.rank || a.id - b.id;

export interface Selection {
  ranked: Ranked[];
  /** Without it, every relation that has an end among the entities. */
  relationIds?: Set<number>;
}

const [HEAD, OBSERVATIONS, RELATIONS] = [0, 1, 2];

/** Where a page starts: an entity, a part of it, a row of that part, and a character of that row. */
export const positionSchema = z.tuple([z.number(), z.int(), z.int(), z.int(), z.int().min(0)]);
export type Position = [rank: number, entityId: number, part: number, rowId: number, offset: number];

/** A graph is read as a stream of these, which a page can end between. */
export type Piece = { at: Position } & (
  | { kind: 'entity'; entity: StoredEntity }
  | { kind: 'observation'; entity: StoredEntity; observation: StoredObservation }
  | { kind: 'relation'; relation: StoredRelation }
);

/** All entities, then all relations. */
export async function* wholeGraph(graph: Reader, start?: Position): AsyncIterable<Piece> {
  const [, entityId = 0, part = HEAD, rowId = 0] = start ?? [];
  if (part !== RELATIONS) {
    for await (const entity of graph.entities(entityId - 1)) {
      yield* ownPieces(graph, entity, 0, entity.id === entityId ? start : undefined);
    }
  }
  for await (const relation of graph.relations(part === RELATIONS ? rowId - 1 : 0)) {
    yield { kind: 'relation', relation, at: [0, 0, RELATIONS, relation.id, 0] };
  }
}

/** Each entity followed by its relations. A relation comes once, with whichever of its ends is first. */
export async function* selected(graph: Reader, selection: Selection, start?: Position): AsyncIterable<Piece> {
  const { ranked, relationIds } = selection;
  const first = start ? resumeAt(ranked, start) : 0;
  const earlier = new Set<number | null>(ranked.slice(0, first).map(({ id }) => id));
  for (const { id, rank } of ranked.slice(first)) {
    const entity = await graph.entity(id);
    if (!entity) continue;
    const resume = id === start?.[1] ? start : undefined;
    const isAtRelations = resume?.[2] === RELATIONS;
    if (!isAtRelations) yield* ownPieces(graph, entity, rank, resume);
    for await (const link of graph.links(entity.name, isAtRelations ? resume[3] - 1 : 0)) {
      if (earlier.has(link.otherId) || relationIds?.has(link.id) === false) continue;
      yield { kind: 'relation', relation: link, at: [rank, id, RELATIONS, link.id, 0] };
    }
    earlier.add(id);
  }
}

/** At the same entity if it is still there, since writes shift the scores of a search. */
function resumeAt(ranked: Ranked[], [rank, id]: Position): number {
  const same = ranked.findIndex((entity) => entity.id === id);
  return same >= 0 ? same : ranked.findLastIndex((entity) => inOrder(entity, { id, rank }) < 0) + 1;
}

async function* ownPieces(
  graph: Reader,
  entity: StoredEntity,
  rank: number,
  resume: Position | undefined,
): AsyncIterable<Piece> {
  const [, , part = HEAD, rowId = 0, offset = 0] = resume ?? [];
  if (part === HEAD) yield { kind: 'entity', entity, at: [rank, entity.id, HEAD, 0, 0] };
  for await (const observation of graph.observations(entity.id, rowId - 1)) {
    const at: Position = [
      rank,
      entity.id,
      OBSERVATIONS,
      observation.id,
      observation.id === rowId ? offset : 0,
    ];
    yield { kind: 'observation', entity, observation, at };
  }
}
