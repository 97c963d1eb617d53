import type {
  Counts,
  Dates,
  Entry,
  StoredEntity,
  StoredObservation,
  StoredRelation,
  Wording,
} from '../model.ts';
import type { EntityDraft, ObservationDraft, RelationDraft, Store, Writer } from '../store.ts';

const PLURALS = { entity: 'entities', observation: 'observations', relation: 'relations' } as const;

/** Identifies an entity, an observation or a relation by its content. The arguments are those of an `Entry`. */
export const itemKey = (kind: Entry['kind'], name: string, target: string | null = null, text = ''): string =>
  JSON.stringify(kind === 'entity' ? [name] : [name, target, text]);

/** Runs `work` as one transaction and one change in the history. `changeId` is undefined if it changed nothing. */
export function edit<Result extends object>(
  store: Store,
  action: string,
  work: (editor: Editor) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result & { changeId: number | undefined }> {
  return store.write(async (graph) => {
    const editor = new Editor(graph);
    return { ...(await work(editor)), changeId: await editor.conclude(action) };
  }, signal);
}

/** The only way in which the graph changes, so that the history misses nothing. */
export class Editor {
  readonly graph: Writer;
  /** An import leaves out what it adds, which would double the database. A purge leaves out everything. */
  records: 'all' | 'removals' | 'nothing' = 'all';
  readonly added: Counts = { entities: 0, observations: 0, relations: 0 };
  readonly removed: Counts = { entities: 0, observations: 0, relations: 0 };
  /** By `itemKey`: the dates that a thing gets back if it is added. */
  formerDates = new Map<string, Dates>();
  readonly #counts = { added: 0, removed: 0 };
  #hasChanged = false;

  constructor(graph: Writer) {
    this.graph = graph;
  }

  async addEntity(draft: EntityDraft, observations: ObservationDraft[] = []): Promise<StoredEntity> {
    const entity = await this.graph.addEntity(this.#dated(draft, 'entity', draft.name));
    await this.#record(entityEntry('added', entity));
    await this.append(entity, distinct(observations));
    return entity;
  }

  /** Adds those that the entity lacks, and returns their texts. */
  async addObservations(entity: StoredEntity, drafts: ObservationDraft[]): Promise<string[]> {
    const texts = drafts.map(({ text }) => text);
    const fresh = distinct(drafts, await this.graph.observationsSaying(entity.id, texts));
    await this.append(entity, fresh);
    if (fresh.length > 0) await this.graph.updateEntity(entity);
    return fresh.map(({ text }) => text);
  }

  /** For observations that are known to be new. */
  async append(entity: StoredEntity, drafts: ObservationDraft[]): Promise<void> {
    for (const draft of drafts) {
      const dated = this.#dated(draft, 'observation', entity.name, null, draft.text);
      await this.#record(
        observationEntry('added', entity, await this.graph.addObservation(entity.id, dated)),
      );
    }
  }

  async addRelation(draft: RelationDraft): Promise<StoredRelation | undefined> {
    const relation = await this.graph.addRelation(
      this.#dated(draft, 'relation', draft.from, draft.to, draft.relationType),
    );
    if (relation) await this.#record(relationEntry('added', relation));
    return relation;
  }

  async replaceObservation(entity: StoredEntity, old: StoredObservation, text: string): Promise<void> {
    await this.graph.updateObservation(old.id, text);
    await this.graph.updateEntity(entity);
    await this.#record(observationEntry('removed', entity, old));
    await this.#record(observationEntry('added', entity, { ...old, text }));
  }

  /** With the id of a `successor`, they stay on as its past. */
  async removeObservations(
    entity: StoredEntity,
    observations: StoredObservation[],
    successor?: number,
  ): Promise<void> {
    for (const observation of observations) await this.#removeObservation(entity, observation, successor);
    if (observations.length > 0) await this.graph.updateEntity(entity);
  }

  /** With its observations, but not its relations. */
  async removeEntity(entity: StoredEntity): Promise<void> {
    await this.#record(entityEntry('removed', entity));
    for await (const each of this.graph.observations(entity.id)) await this.#removeObservation(entity, each);
    await this.graph.removeEntity(entity.id);
  }

  async removeRelation(relation: StoredRelation): Promise<void> {
    await this.graph.removeRelation(relation.id);
    await this.#record(relationEntry('removed', relation));
  }

  /** Removes every relation that starts or ends at `name`, and says how many there were. */
  async removeLinks(name: string): Promise<number> {
    let removed = 0;
    for await (const link of this.graph.links(name)) {
      await this.removeRelation(link);
      removed++;
    }
    return removed;
  }

  async recordRename(entity: StoredEntity, newName: string): Promise<void> {
    await this.#record({ ...entityEntry('renamed', entity), target: newName });
  }

  /** For a change that adds and removes nothing, such as a new type. */
  markChanged(): void {
    this.#hasChanged = true;
  }

  async conclude(action: string): Promise<number | undefined> {
    return this.#hasChanged ? this.graph.addChange({ action, ...this.#counts }) : undefined;
  }

  #dated<Draft>(draft: Draft, ...item: Parameters<typeof itemKey>): Draft {
    return this.formerDates.size > 0 ? { ...draft, ...this.formerDates.get(itemKey(...item)) } : draft;
  }

  async #removeObservation(
    entity: StoredEntity,
    observation: StoredObservation,
    successor?: number,
  ): Promise<void> {
    await this.graph.removeObservation(observation.id);
    await this.#record(observationEntry('removed', entity, observation, successor));
  }

  async #record(entry: Entry): Promise<void> {
    this.#hasChanged = true;
    if (entry.effect !== 'renamed') {
      this.#counts[entry.effect]++;
      this[entry.effect][PLURALS[entry.kind]]++;
    }
    if (this.records === 'all' || (this.records === 'removals' && entry.effect === 'removed')) {
      await this.graph.addEntry(entry);
    }
    await this.graph.pace();
  }
}

export const asDrafts = (texts: string[]): ObservationDraft[] => texts.map((text) => ({ text }));

function distinct(drafts: ObservationDraft[], present: { text: string }[] = []): ObservationDraft[] {
  const seen = new Set(present.map(({ text }) => text));
  return drafts.filter(({ text }) => !seen.has(text) && seen.add(text));
}

function entityEntry(effect: Entry['effect'], entity: StoredEntity): Entry {
  const { id: rowId, name, entityType: text, extra, createdAt } = entity;
  return { effect, kind: 'entity', name, target: null, text, extra, rowId, createdAt };
}

function observationEntry(
  effect: Entry['effect'],
  { name }: StoredEntity,
  row: StoredObservation,
  successor?: number,
): Entry {
  const { id: rowId, text, createdAt, updatedAt } = row;
  const wording: Wording = { updatedAt: updatedAt === createdAt ? undefined : updatedAt, successor };
  const extra = effect === 'removed' && (wording.updatedAt || successor) ? JSON.stringify(wording) : null;
  return { effect, kind: 'observation', name, target: null, text, extra, rowId, createdAt };
}

function relationEntry(effect: Entry['effect'], relation: StoredRelation): Entry {
  const { id: rowId, from: name, to: target, relationType: text, extra, createdAt } = relation;
  return { effect, kind: 'relation', name, target, text, extra, rowId, createdAt };
}
