export interface Entity {
  name: string;
  entityType: string;
  observations: string[];
}

/** Its ends are names, and need not be entities. */
export interface Relation {
  from: string;
  to: string;
  relationType: string;
}

export interface Stored {
  /** Grows with each row and is never given to another, so it is both the order and the key of a cursor. */
  id: number;
  /** Milliseconds since 1970, as all times are. */
  createdAt: number;
}

/** Fields of a record in the user's file that mean nothing to us, as a JSON object. */
export type Extra = string | null;

export interface StoredEntity extends Stored {
  name: string;
  entityType: string;
  extra: Extra;
  updatedAt: number;
}

export interface StoredObservation extends Stored {
  entityId: number;
  text: string;
  updatedAt: number;
}

export interface StoredRelation extends Stored, Relation {
  extra: Extra;
}

/** A relation as one of its ends sees it. `otherId` is null where the other end is not an entity. */
export interface Link extends StoredRelation {
  otherId: number | null;
}

/** What one call did. Its id is the revision of the graph that it made. */
export interface Change {
  id: number;
  at: number;
  action: string;
  added: number;
  removed: number;
}

/** One thing that a change did, with all that it takes to put it back. */
export interface Entry {
  effect: 'added' | 'removed' | 'renamed';
  kind: 'entity' | 'observation' | 'relation';
  /** The entity, or the start of the relation. */
  name: string;
  /** The end of the relation, or the entity's new name. */
  target: string | null;
  /** The observation, or the type of the entity or relation. */
  text: string;
  /** An observation has no unknown fields, so for one this holds its `Wording`. */
  extra: Extra;
  rowId: number;
  createdAt: number;
}

/** When a removed observation was last reworded, and the id of the one that took its place. */
export interface Wording {
  updatedAt?: number | undefined;
  successor?: number | undefined;
}

export type Dates = { createdAt: number; updatedAt?: number };

export function datesOf({ kind, createdAt, extra }: Entry): Dates {
  const { updatedAt }: Wording = JSON.parse((kind === 'observation' && extra) || '{}');
  return updatedAt ? { createdAt, updatedAt } : { createdAt };
}

export interface Counts {
  entities: number;
  observations: number;
  relations: number;
}

export const bareRelation = ({ from, to, relationType }: Relation): Relation => ({ from, to, relationType });

export const isoTime = (time: number): string => new Date(time).toISOString();
