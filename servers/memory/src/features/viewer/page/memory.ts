import type { Relation } from '../../../domain/model.ts';
import type { Scene, SceneRequest } from '../scene.ts';
import type { Fact } from '../snapshot.ts';

export interface EntityDetails {
  name: string;
  entityType: string;
  facts: Fact[];
  relations: Relation[];
  isPartial: boolean;
}

/** Undefined where the server does not offer the tool that it takes. */
export type Undo = (() => Promise<unknown>) | undefined;

export interface Corrections {
  addFact(name: string, text: string): Promise<Undo>;
  deleteFact(name: string, text: string): Promise<Undo>;
  rewordFact(name: string, text: string, newText: string): Promise<Undo>;
  removeRelation(relation: Relation): Promise<Undo>;
  renameEntity(name: string, newName: string): Promise<Undo>;
  removeEntity(name: string): Promise<Undo>;
}

/** Where the page gets its graph: the server by way of the host, or a snapshot inside the page. */
export interface Memory {
  scene(request: SceneRequest): Promise<Scene>;
  entity(name: string): Promise<EntityDetails | undefined>;
  /** What has changed since the last scene, in words. */
  news?(): Promise<string | undefined>;
  /** Those that are allowed. */
  corrections: { [Name in keyof Corrections]?: Corrections[Name] | undefined };
}
