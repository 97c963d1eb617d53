import type {
  Change,
  Counts,
  Entry,
  Link,
  Relation,
  Stored,
  StoredEntity,
  StoredObservation,
  StoredRelation,
} from '../../domain/model.ts';
import { BATCH, batchesAfter, rangeOf, rowsOf } from '../../domain/sql.ts';
import type {
  ChangeFilter,
  FactFilter,
  KeptLine,
  Reader,
  Replaced,
  Scope,
  Text,
  WordPattern,
} from '../../domain/store.ts';
import type { Connection, Value } from './connection.ts';
import { SCOPED_SQL, SQL } from './queries.ts';
import { likePattern, wordQuery } from './text.ts';

/** A graph's row in `graphs`, as a transaction found it. */
export interface GraphState {
  id: number;
  totals: Counts & { revision: number };
  lastIds: Counts;
}

export class PostgresReader implements Reader {
  protected readonly db: Connection;
  protected readonly graph: GraphState;
  readonly pace: () => Promise<void>;

  constructor(db: Connection, graph: GraphState, pace: () => Promise<void>) {
    this.db = db;
    this.graph = graph;
    this.pace = pace;
  }

  async totals() {
    return { ...this.graph.totals };
  }

  async lastIds() {
    return { ...this.graph.lastIds };
  }

  async countsOf(entityIds: number[]) {
    return (await this.db.allUnprepared(SQL.countsOf, this.graph.id, entityIds))[0] as Counts;
  }

  entity(key: string | number) {
    return this.get<StoredEntity>(typeof key === 'string' ? SQL.entityByName : SQL.entityById, key);
  }

  entities(after = 0) {
    return this.#list<StoredEntity>(SQL.entities, after);
  }

  observations(entityId: number, after = 0) {
    return this.#list<StoredObservation>(SQL.observations, after, entityId);
  }

  observationsSaying(entityId: number, texts: string[]) {
    return this.all<StoredObservation>(SQL.observationsSaying, entityId, texts);
  }

  observationsById(ids: number[]) {
    return this.db.allUnprepared<StoredObservation>(SQL.observationsById, this.graph.id, ids);
  }

  around(id: number, reach: number) {
    return this.all<StoredObservation>(SQL.around, id, reach);
  }

  async observationIds(
    { entityId, entityType, since = 0, until = Number.MAX_SAFE_INTEGER }: FactFilter,
    limit: number,
  ): Promise<number[]> {
    return this.#ids(SQL.observationIds, entityId ?? null, since, until - 1, entityType ?? null, limit);
  }

  replaced(limit: number) {
    return this.all<Replaced>(SQL.replaced, limit);
  }

  relation({ from, to, relationType }: Relation) {
    return this.get<StoredRelation>(SQL.relation, from, to, relationType);
  }

  relations(after = 0) {
    return this.#list<StoredRelation>(SQL.relations, after);
  }

  links(name: string, after = 0) {
    return this.#list<Link>(SQL.links, after, name);
  }

  async names(prefix: string, limit: number) {
    const rows = await this.all<{ name: string }>(SQL.names, ...rangeOf(prefix), limit);
    return rows.map(({ name }) => name);
  }

  async types(limit: number) {
    return (await this.all<{ type: string }>(SQL.types, limit)).map(({ type }) => type);
  }

  /** The index gives its matches all at once and in no order, so the ids come first and the texts in batches. */
  async *textsLike(scope: Scope, needle: string, entityType?: string) {
    const { like, texts } = SCOPED_SQL[scope];
    const ids = await this.#ids(like, likePattern(needle), entityType ?? null);
    ids.sort((one, other) => one - other);
    for (let start = 0; start < ids.length; start += BATCH) {
      yield await this.db.allUnprepared<Text>(texts, this.graph.id, ids.slice(start, start + BATCH));
    }
  }

  async withWords(scope: Scope, pattern: WordPattern, limit: number) {
    const query = wordQuery(this.graph.id, scope, pattern);
    return query ? this.#ids(SQL.withWords, query, limit) : [];
  }

  async owners(scope: Scope, ids: number[], entityType?: string) {
    return ids.length > 0 ? this.#ids(SCOPED_SQL[scope].owners, ids, entityType ?? null) : [];
  }

  changes({ before = Number.MAX_SAFE_INTEGER, since = 0, name }: ChangeFilter) {
    return name === undefined
      ? this.#list<Change>(SQL.changes, before, since)
      : this.#list<Change>(SQL.changesTo, before, since, name);
  }

  entries(changeId: number, name?: string, after = 0) {
    return this.#list<Entry & Stored>(SQL.entries, after, changeId, name ?? null);
  }

  renames() {
    return this.all<{ from: string; to: string; changeId: number }>(SQL.renames);
  }

  keptLines() {
    return this.all<KeptLine>(SQL.keptLines);
  }

  async note(key: string) {
    return (await this.get<{ value: string }>(SQL.note, key))?.value;
  }

  protected all<Row>(sql: string, ...values: Value[]): Promise<Row[]> {
    return this.db.all<Row>(sql, this.graph.id, ...values);
  }

  protected get<Row>(sql: string, ...values: Value[]): Promise<Row | undefined> {
    return this.db.get<Row>(sql, this.graph.id, ...values);
  }

  async #ids(sql: string, ...values: Value[]): Promise<number[]> {
    return (await this.db.allUnprepared<{ id: number }>(sql, this.graph.id, ...values)).map(({ id }) => id);
  }

  #list<Row extends { id: number }>(sql: string, start: number, ...values: Value[]) {
    return rowsOf(batchesAfter(start, (id) => this.all<Row>(sql, id, ...values)));
  }
}
