import type { Budget } from '@plumbline-mcp/kit';
import {
  bareRelation,
  type Entity,
  isoTime,
  type Relation,
  type StoredEntity,
  type StoredRelation,
} from '../model.ts';
import type { Piece, Position } from './pieces.ts';
import { asItem, startThatFits } from './size.ts';

interface ShownEntity extends Entity {
  distance?: number;
  createdAt?: string;
  updatedAt?: string;
  /** One for each observation. */
  observationTimes?: { createdAt: string; updatedAt: string }[];
  /** Its earlier observations were on the page before. */
  continued?: true;
  /** The next page starts with the rest of its last observation. */
  lastObservationCut?: true;
}

export interface GraphPage {
  entities: ShownEntity[];
  relations: (Relation & { createdAt?: string })[];
  next: Position | undefined;
}

export interface PageOptions {
  maxEntities?: number | undefined;
  maxRelations?: number | undefined;
  timestamps?: boolean | undefined;
  /** Shows each entity's rank as its distance. */
  distances?: boolean;
}

/** The line break before the bracket that closes an array, which an empty one lacks. */
const CLOSING = '\n      ';
const CUT_MARK = asItem({ lastObservationCut: true });

/** Takes pieces while they fit. An entity, or an observation, is split only if it cannot have a page to itself. */
export async function fillPage(
  pieces: AsyncIterable<Piece>,
  budget: Budget,
  options: PageOptions,
): Promise<GraphPage> {
  const { maxEntities = Infinity, maxRelations = Infinity, timestamps } = options;
  const entities: ShownEntity[] = [];
  const relations: StoredRelation[] = [];
  const showRelation = (relation: StoredRelation) => ({
    ...bareRelation(relation),
    ...(timestamps && { createdAt: isoTime(relation.createdAt) }),
  });
  const end = (next?: Position): GraphPage => ({
    entities,
    relations: relations.sort((a, b) => a.id - b.id).map(showRelation),
    next,
  });
  let room = budget.limit;
  let lastHead: Position | undefined;

  for await (const piece of pieces) {
    const isEmpty = entities.length + relations.length === 0;
    if (piece.kind === 'relation') {
      room -= budget.sizeOf(asItem(showRelation(piece.relation)));
      if ((room < 0 && !isEmpty) || relations.length >= maxRelations) return end(piece.at);
      relations.push(piece.relation);
      continue;
    }
    let shown = entities.at(-1);
    if (piece.kind === 'entity' || !shown) {
      shown = showEntity(piece.entity, piece.at, options);
      if (piece.kind !== 'entity') shown.continued = true;
      room -= budget.sizeOf(asItem(shown) + CLOSING.repeat(timestamps ? 2 : 1));
      if ((room < 0 && !isEmpty) || entities.length >= maxEntities) return end(piece.at);
      lastHead = isEmpty ? undefined : piece.at;
      entities.push(shown);
    }
    if (piece.kind === 'entity') continue;

    const [rank, entityId, part, rowId, offset] = piece.at;
    const text = piece.observation.text.slice(offset);
    const times = timestamps ? timesOf(piece.observation) : undefined;
    const frame = budget.sizeOf(asItem('', 4) + (times ? asItem(times, 4) : ''));
    const size = frame + budget.sizeOf(JSON.stringify(text).slice(1, -1));
    if (size > room && lastHead) {
      entities.pop();
      return end(lastHead);
    }
    if (size > room && shown.observations.length > 0) return end(piece.at);
    const taken = size > room ? startThatFits(budget, text, room - frame - budget.sizeOf(CUT_MARK)) : text;
    shown.observations.push(taken);
    if (times) shown.observationTimes?.push(times);
    room -= size;
    if (taken === text) continue;
    shown.lastObservationCut = true;
    return end([rank, entityId, part, rowId, offset + taken.length]);
  }
  return end();
}

const timesOf = ({ createdAt, updatedAt }: { createdAt: number; updatedAt: number }) => ({
  createdAt: isoTime(createdAt),
  updatedAt: isoTime(updatedAt),
});

function showEntity(entity: StoredEntity, [rank]: Position, options: PageOptions): ShownEntity {
  return {
    name: entity.name,
    entityType: entity.entityType,
    observations: [],
    ...(options.distances && { distance: rank }),
    ...(options.timestamps && { ...timesOf(entity), observationTimes: [] }),
  };
}
