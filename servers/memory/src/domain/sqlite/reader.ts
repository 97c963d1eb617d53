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
} from '../model.ts';
import { batchesAfter, rangeOf, rowsOf } from '../sql.ts';
import type {
  ChangeFilter,
  FactFilter,
  KeptLine,
  Reader,
  Replaced,
  Scope,
  Text,
  WordPattern,
} from '../store.ts';
import type { Connection, Value } from './driver.ts';
import { INTEGER, trigramQuery, wordQuery } from './indexes.ts';
import { SQL, textsSql } from './queries.ts';

export class SqliteReader implements Reader {
  protected readonly db: Connection;
  readonly pace: () => Promise<void>;

  constructor(db: Connection, pace: () => Promise<void>) {
    this.db = db;
    this.pace = pace;
  }

  async totals() {
    return this.db.get('SELECT * FROM totals') as Counts & { revision: number };
  }

  async lastIds() {
    const rows = this.db.all<{ name: string; seq: number }>('SELECT name, seq FROM sqlite_sequence');
    const last = (table: keyof Counts): number => rows.find(({ name }) => name === table)?.seq ?? 0;
    return { entities: last('entities'), observations: last('observations'), relations: last('relations') };
  }

  async countsOf(entityIds: number[]) {
    return this.db.get(SQL.countsOf, JSON.stringify(entityIds)) as Counts;
  }

  async entity(key: string | number) {
    return this.db.get<StoredEntity>(typeof key === 'string' ? SQL.entityByName : SQL.entityById, key);
  }

  entities(after = 0) {
    return this.#list<StoredEntity>(SQL.entities, after, (id) => [id]);
  }

  observations(entityId: number, after = 0) {
    return this.#list<StoredObservation>(SQL.observations, after, (id) => [entityId, id]);
  }

  async observationsSaying(entityId: number, texts: string[]) {
    return this.db.all<StoredObservation>(SQL.observationsSaying, entityId, JSON.stringify(texts));
  }

  async observationsById(ids: number[]) {
    return this.db.all<StoredObservation>(SQL.observationsById, JSON.stringify(ids));
  }

  async around(id: number, reach: number) {
    const entityId = this.db.value<number>('SELECT entity_id FROM observations WHERE id = ?', id);
    return this.db.all<StoredObservation>(SQL.around, entityId, id, reach, entityId, id, reach + 1);
  }

  async observationIds(
    { entityId, entityType, since = 0, until = Number.MAX_SAFE_INTEGER }: FactFilter,
    limit: number,
  ): Promise<number[]> {
    const [sql, type] = [SQL.observationIds(entityId !== undefined), entityType ?? null];
    return JSON.parse(this.db.value(sql, entityId ?? null, since, until - 1, type, type, limit));
  }

  async replaced(limit: number) {
    return this.db.all<Replaced>(SQL.replaced, limit);
  }

  async relation({ from, to, relationType }: Relation) {
    return this.db.get<StoredRelation>(SQL.relation, from, to, relationType);
  }

  relations(after = 0) {
    return this.#list<StoredRelation>(SQL.relations, after, (id) => [id]);
  }

  links(name: string, after = 0) {
    return this.#list<Link>(SQL.links, after, (id) => [name, id, name, id]);
  }

  async names(prefix: string, limit: number) {
    return this.db.column<string>(SQL.names, ...rangeOf(prefix), limit);
  }

  async types(limit: number) {
    return this.db.column<string>(SQL.types, limit);
  }

  textsLike(scope: Scope, needle: string, entityType?: string) {
    const query = trigramQuery(needle);
    // SQL cannot fold case as JavaScript does, but most scripts with very short words have no case.
    const caseless = needle === needle.toUpperCase() && !/\p{M}/u.test(needle) ? needle : '';
    const sql = textsSql(scope, { isIndexed: query !== undefined, isTyped: entityType !== undefined });
    const type = entityType === undefined ? [] : [entityType];
    return this.#batches<Text>(sql, 0, (id) => [query ?? caseless, id, ...type]);
  }

  async withWords(scope: Scope, pattern: WordPattern, limit: number): Promise<number[]> {
    await this.pace();
    const query = wordQuery(pattern);
    const rows = `SELECT rowid FROM ${scope}_words WHERE ${scope}_words MATCH ? ORDER BY rowid DESC LIMIT ${INTEGER}`;
    return query
      ? JSON.parse(this.db.value(`SELECT json_group_array(rowid) FROM (${rows})`, query, limit))
      : [];
  }

  async owners(scope: Scope, ids: number[], entityType?: string): Promise<number[]> {
    await this.pace();
    const type = entityType ?? null;
    return JSON.parse(this.db.value(SQL.owners[scope], JSON.stringify(ids), type, type));
  }

  changes({ before = Number.MAX_SAFE_INTEGER, since = 0, name }: ChangeFilter) {
    return name === undefined
      ? this.#list<Change>(SQL.changes, before, (id) => [id, since])
      : this.#list<Change>(SQL.changesTo, before, (id) => [id, since, name]);
  }

  entries(changeId: number, name?: string, after = 0) {
    const about = name ?? null;
    return this.#list<Entry & Stored>(SQL.entries, after, (id) => [changeId, id, about, about]);
  }

  async renames() {
    return this.db.all<{ from: string; to: string; changeId: number }>(SQL.renames);
  }

  async keptLines(): Promise<KeptLine[]> {
    return this.db
      .all<{ bytes: Uint8Array; is_damaged: number }>('SELECT * FROM kept_lines ORDER BY id')
      .map(({ bytes, is_damaged }) => ({ bytes, isDamaged: is_damaged === 1 }));
  }

  async note(key: string) {
    return this.db.value<string | undefined>('SELECT value FROM notes WHERE key = ?', key);
  }

  #list<Row extends { id: number }>(sql: string, start: number, values: (id: number) => Value[]) {
    return rowsOf(this.#batches<Row>(sql, start, values));
  }

  #batches<Row extends { id: number }>(sql: string, start: number, values: (id: number) => Value[]) {
    return batchesAfter(start, (id) => this.pace().then(() => this.db.all<Row>(sql, ...values(id))));
  }
}
