import type { Counts, Entry, StoredEntity } from '../model.ts';
import { entryCondition } from '../sql.ts';
import type {
  ChangeDraft,
  EntityDraft,
  EntryFilter,
  KeptLine,
  ObservationDraft,
  RelationDraft,
  Writer,
} from '../store.ts';
import { looseName } from '../text/words.ts';
import { INTEGER, Indexes, postponeUpkeep } from './indexes.ts';
import { SqliteReader } from './reader.ts';

export class SqliteWriter extends SqliteReader implements Writer {
  readonly #now = Date.now();
  #growth: Counts = { entities: 0, observations: 0, relations: 0 };
  readonly #changeId = this.db.value<number>('SELECT revision + 1 FROM totals');
  readonly #indexes = {
    entities: new Indexes(this.db, 'entities'),
    observations: new Indexes(this.db, 'observations'),
  };

  /** The statements that end a first import. */
  #postponed: string[] = [];

  async expectImport() {
    if ((await this.totals()).revision === 0) this.#postponed = postponeUpkeep(this.db);
  }

  /** Completes the indexes, after which only the commit is left. */
  async finish(): Promise<void> {
    for (const indexes of Object.values(this.#indexes)) indexes.flush();
    for (const sql of this.#postponed) {
      await this.pace();
      this.db.exec(sql);
    }
  }

  async addEntity(draft: EntityDraft) {
    const { name, entityType, extra = null, createdAt = this.#now, updatedAt = this.#now } = draft;
    const { lastInsertRowid: id } = this.db.run(
      'INSERT INTO entities (id, name, loose_name, type, extra, created_at, updated_at) VALUES (?, ?, ?, ?, ?, ?, ?)',
      ...[this.#ifFree('entities', draft.id), name, looseName(name), entityType, extra, createdAt, updatedAt],
    );
    this.#indexes.entities.add(id, `${name}\n${entityType}`);
    this.#growth.entities++;
    return { id, name, entityType, extra, createdAt, updatedAt };
  }

  async updateEntity({ id, name, entityType, extra }: StoredEntity) {
    const before = await this.entity(id);
    this.db.run('UPDATE entities SET extra = ?, updated_at = ? WHERE id = ?', extra, this.#now, id);
    if (before?.name === name && before.entityType === entityType) return;
    const sql = 'UPDATE entities SET name = ?, loose_name = ?, type = ? WHERE id = ?';
    this.db.run(sql, name, looseName(name), entityType, id);
    this.#indexes.entities.remove(id);
    this.#indexes.entities.add(id, `${name}\n${entityType}`);
  }

  async removeEntity(id: number) {
    this.#growth.entities -= this.db.run('DELETE FROM entities WHERE id = ?', id).changes;
    this.#indexes.entities.remove(id);
  }

  async addObservation(entityId: number, draft: ObservationDraft) {
    const { text, createdAt = this.#now, updatedAt } = draft;
    const { lastInsertRowid: id } = this.db.run(
      'INSERT INTO observations (id, entity_id, created_at, updated_at, text) VALUES (?, ?, ?, ?, ?)',
      ...[this.#ifFree('observations', draft.id), entityId, createdAt, updatedAt ?? null, text],
    );
    this.#indexes.observations.add(id, text);
    this.#growth.observations++;
    return { id, entityId, text, createdAt, updatedAt: updatedAt ?? createdAt };
  }

  async updateObservation(id: number, text: string) {
    this.db.run('UPDATE observations SET text = ?, updated_at = ? WHERE id = ?', text, this.#now, id);
    this.#indexes.observations.remove(id);
    this.#indexes.observations.add(id, text);
  }

  async removeObservation(id: number) {
    this.#growth.observations -= this.db.run('DELETE FROM observations WHERE id = ?', id).changes;
    this.#indexes.observations.remove(id);
  }

  async addRelation(draft: RelationDraft) {
    const { from, to, relationType, extra = null, createdAt = this.#now } = draft;
    const { changes, lastInsertRowid: id } = this.db.run(
      'INSERT INTO relations (id, source, target, type, extra, created_at) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (source, target, type) DO NOTHING',
      ...[this.#ifFree('relations', draft.id), from, to, relationType, extra, createdAt],
    );
    this.#growth.relations += changes;
    return changes > 0 ? { id, from, to, relationType, extra, createdAt } : undefined;
  }

  async removeRelation(id: number) {
    this.#growth.relations -= this.db.run('DELETE FROM relations WHERE id = ?', id).changes;
  }

  async addEntry(
    { effect, kind, rowId, createdAt, name, target, text, extra }: Entry,
    changeId = this.#changeId,
  ) {
    this.db.run(
      'INSERT INTO entries (change_id, effect, kind, row_id, created_at, name, target, text, extra) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[changeId, effect, kind, rowId, createdAt, name, target, text, extra],
    );
  }

  async addChange({ id = this.#changeId, at = this.#now, action, added, removed }: ChangeDraft) {
    this.db.run(
      'INSERT INTO changes (id, at, action, added, removed) VALUES (?, ?, ?, ?, ?)',
      id,
      at,
      action,
      added,
      removed,
    );
    this.db.run(
      `UPDATE totals
       SET revision = ?, entities = entities + ?, observations = observations + ?, relations = relations + ?`,
      ...[id, this.#growth.entities, this.#growth.observations, this.#growth.relations],
    );
    this.#growth = { entities: 0, observations: 0, relations: 0 };
    return id;
  }

  async removeEntries(filter?: EntryFilter & { changeIds: number[] }) {
    if (!filter) return this.db.run('DELETE FROM entries').changes;
    const [condition, ...values] = entryCondition(filter);
    const sql = `DELETE FROM entries WHERE change_id IN (SELECT value FROM json_each(?)) AND ${condition}`;
    return this.db.run(sql, JSON.stringify(filter.changeIds), ...values).changes;
  }

  async reserveIds(lastIds: Counts) {
    for (const [table, last] of Object.entries(await this.lastIds()) as [keyof Counts, number][]) {
      this.db.run('DELETE FROM sqlite_sequence WHERE name = ?', table);
      this.db.run(
        `INSERT INTO sqlite_sequence VALUES (?, ${INTEGER})`,
        table,
        Math.max(last, lastIds[table]),
      );
    }
  }

  async setKeptLines(lines: KeptLine[]) {
    this.db.run('DELETE FROM kept_lines');
    for (const { bytes, isDamaged } of lines) {
      this.db.run('INSERT INTO kept_lines (bytes, is_damaged) VALUES (?, ?)', bytes, Number(isDamaged));
    }
  }

  async setNote(key: string, value: string) {
    this.db.run('INSERT OR REPLACE INTO notes (key, value) VALUES (?, ?)', key, value);
  }

  #ifFree(table: keyof Counts, id: number | undefined): number | null {
    return id === undefined || this.db.get(`SELECT 1 FROM ${table} WHERE id = ?`, id) ? null : id;
  }
}
