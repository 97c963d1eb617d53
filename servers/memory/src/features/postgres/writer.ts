import type { Counts, Entry, StoredEntity } from '../../domain/model.ts';
import { entryCondition } from '../../domain/sql.ts';
import type {
  ChangeDraft,
  EntityDraft,
  EntryFilter,
  KeptLine,
  ObservationDraft,
  RelationDraft,
  Scope,
  Writer,
} from '../../domain/store.ts';
import { looseName } from '../../domain/text/words.ts';
import type { Value } from './connection.ts';
import { PostgresReader } from './reader.ts';
import { lexemeLists } from './text.ts';

const ROW = 'WHERE graph = $1 AND id = $2';

/** It holds the graph's lock, so it can number rows itself, and need not wait for the answer to each one. */
export class PostgresWriter extends PostgresReader implements Writer {
  readonly #now = Date.now();
  readonly #changeId = this.graph.totals.revision + 1;
  #entries = 0;

  get hasChanged(): boolean {
    return this.graph.totals.revision >= this.#changeId;
  }

  saveTotals(): Promise<void> {
    const { totals, lastIds } = this.graph;
    return this.#send(
      `UPDATE graphs SET (revision, entities, observations, relations, last_entity, last_observation, last_relation)
        = ($2, $3, $4, $5, $6, $7, $8) WHERE id = $1`,
      ...[totals.revision, totals.entities, totals.observations, totals.relations],
      ...[lastIds.entities, lastIds.observations, lastIds.relations],
    );
  }

  async addEntity(draft: EntityDraft) {
    const { name, entityType, extra = null, createdAt = this.#now, updatedAt = this.#now } = draft;
    const [id, searched] = [await this.#claimId('entities', draft.id), `${name}\n${entityType}`];
    await this.#send(
      'INSERT INTO entities (graph, id, name, loose_name, type, lowered, extra, created_at, updated_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)',
      ...[id, name, looseName(name), entityType, searched.toLowerCase(), extra, createdAt, updatedAt],
    );
    await this.#addWords('entities', id, searched);
    return { id, name, entityType, extra, createdAt, updatedAt };
  }

  async updateEntity({ id, name, entityType, extra }: StoredEntity) {
    const before = await this.get<{ name: string; type: string }>(
      `UPDATE entities SET extra = $3, updated_at = $4 ${ROW} RETURNING name, type`,
      ...[id, extra, this.#now],
    );
    if (before?.name === name && before.type === entityType) return;
    const searched = `${name}\n${entityType}`;
    await this.#send(
      `UPDATE entities SET name = $3, loose_name = $4, type = $5, lowered = $6 ${ROW}`,
      ...[id, name, looseName(name), entityType, searched.toLowerCase()],
    );
    await this.#removeWords('entities', id);
    await this.#addWords('entities', id, searched);
  }

  async removeEntity(id: number) {
    await this.#removeWords('entities', id);
    await this.#remove('entities', id);
  }

  async addObservation(entityId: number, draft: ObservationDraft) {
    const { text, createdAt = this.#now, updatedAt = createdAt } = draft;
    const id = await this.#claimId('observations', draft.id);
    await this.#send(
      'INSERT INTO observations (graph, id, entity_id, text, lowered, created_at, updated_at) VALUES ($1, $2, $3, $4, $5, $6, $7)',
      ...[id, entityId, text, text.toLowerCase(), createdAt, updatedAt],
    );
    await this.#addWords('observations', id, text);
    return { id, entityId, text, createdAt, updatedAt };
  }

  async updateObservation(id: number, text: string) {
    const sql = `UPDATE observations SET text = $3, lowered = $4, updated_at = $5 ${ROW}`;
    await this.#send(sql, id, text, text.toLowerCase(), this.#now);
    await this.#removeWords('observations', id);
    await this.#addWords('observations', id, text);
  }

  async removeObservation(id: number) {
    await this.#removeWords('observations', id);
    await this.#remove('observations', id);
  }

  async addRelation(draft: RelationDraft) {
    if (await this.relation(draft)) return undefined;
    const { from, to, relationType, extra = null, createdAt = this.#now } = draft;
    const id = await this.#claimId('relations', draft.id);
    const sql =
      'INSERT INTO relations (graph, id, source, target, type, extra, created_at) VALUES ($1, $2, $3, $4, $5, $6, $7)';
    await this.#send(sql, id, from, to, relationType, extra, createdAt);
    return { id, from, to, relationType, extra, createdAt };
  }

  removeRelation(id: number) {
    return this.#remove('relations', id);
  }

  addEntry({ effect, kind, rowId, createdAt, name, target, text, extra }: Entry, changeId = this.#changeId) {
    return this.#send(
      'INSERT INTO entries (graph, change_id, id, effect, kind, row_id, created_at, name, target, text, extra) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)',
      ...[changeId, ++this.#entries, effect, kind, rowId, createdAt, name, target, text, extra],
    );
  }

  async addChange({ id = this.#changeId, at = this.#now, action, added, removed }: ChangeDraft) {
    await this.#send(
      'INSERT INTO changes (graph, id, at, action, added, removed) VALUES ($1, $2, $3, $4, $5, $6)',
      id,
      at,
      action,
      added,
      removed,
    );
    this.graph.totals.revision = id;
    return id;
  }

  async removeEntries(filter?: EntryFilter & { changeIds: number[] }) {
    const remove = async (where: string, ...values: Value[]): Promise<number> => {
      const deletion = `DELETE FROM entries WHERE graph = $1 AND ${where} RETURNING 1`;
      const sql = `WITH removed AS (${deletion}) SELECT count(*) FROM removed`;
      return (await this.get<{ count: number }>(sql, ...values))?.count ?? 0;
    };
    if (!filter) return remove('true');
    const [condition, ...values] = entryCondition(filter);
    let number = 2;
    return remove(
      `change_id = ANY ($2) AND ${condition.replaceAll('?', () => `$${++number}`)}`,
      filter.changeIds,
      ...values,
    );
  }

  /** The indexes are those of every graph, so none can be set aside. */
  async expectImport() {}

  async reserveIds(lastIds: Counts) {
    for (const table of ['entities', 'observations', 'relations'] as const) {
      this.graph.lastIds[table] = Math.max(this.graph.lastIds[table], lastIds[table]);
    }
  }

  async setKeptLines(lines: KeptLine[]) {
    await this.#send('DELETE FROM kept_lines WHERE graph = $1');
    for (const [id, { bytes, isDamaged }] of lines.entries()) {
      await this.#send(
        'INSERT INTO kept_lines (graph, id, bytes, is_damaged) VALUES ($1, $2, $3, $4)',
        id,
        bytes,
        isDamaged,
      );
    }
  }

  setNote(key: string, value: string) {
    const sql =
      'INSERT INTO notes (graph, key, value) VALUES ($1, $2, $3) ON CONFLICT (graph, key) DO UPDATE SET value = $3';
    return this.#send(sql, key, value);
  }

  #send(sql: string, ...values: Value[]): Promise<void> {
    return this.db.send(sql, this.graph.id, ...values);
  }

  /** Counts a new row, and gives it the id that it wants if that is free. */
  async #claimId(table: keyof Counts, wanted: number | undefined): Promise<number> {
    const { totals, lastIds } = this.graph;
    totals[table]++;
    if (wanted === undefined) return ++lastIds[table];
    if (wanted <= lastIds[table] && (await this.get(`SELECT FROM ${table} ${ROW}`, wanted))) {
      return ++lastIds[table];
    }
    lastIds[table] = Math.max(lastIds[table], wanted);
    return wanted;
  }

  async #remove(table: keyof Counts, id: number): Promise<void> {
    if (await this.get(`DELETE FROM ${table} ${ROW} RETURNING id`, id)) this.graph.totals[table]--;
  }

  #addWords(scope: Scope, id: number, text: string): Promise<void> {
    return this.#send(
      `INSERT INTO words SELECT $1, $3, $2, array_to_tsvector(string_to_array(list, ' ')) FROM unnest($4::text[]) list`,
      ...[id, scope, lexemeLists(this.graph.id, scope, text)],
    );
  }

  #removeWords(scope: Scope, id: number): Promise<void> {
    return this.#send(`DELETE FROM words ${ROW} AND scope = $3`, id, scope);
  }
}
