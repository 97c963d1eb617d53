import { BATCH } from '../sql.ts';
import type { Scope } from '../store.ts';
import { INTEGER } from './indexes.ts';

const ENTITY = `SELECT id, name, type AS entityType, extra, created_at AS createdAt, updated_at AS updatedAt
  FROM entities`;
const OBSERVATION = `SELECT id, entity_id AS entityId, text, created_at AS createdAt,
  coalesce(updated_at, created_at) AS updatedAt FROM observations`;
const RELATION_FIELDS = `id, source AS "from", target AS "to", type AS relationType, extra, created_at AS createdAt`;
const NEXT_BATCH = `ORDER BY id LIMIT ${BATCH}`;
const GIVEN = '(SELECT value FROM json_each(?))';
const OF_TYPE = 'e.type = ? COLLATE NOCASE';

export const SQL = {
  entityByName: `${ENTITY} WHERE name = ?`,
  entityById: `${ENTITY} WHERE id = ?`,
  entities: `${ENTITY} WHERE id > ? ${NEXT_BATCH}`,
  names: `SELECT name FROM entities WHERE loose_name BETWEEN ? AND ? ORDER BY loose_name LIMIT ${INTEGER}`,
  // Hops from one type to the next in the index, instead of reading every entity.
  types: `WITH RECURSIVE types (type) AS (
      SELECT min(type) FROM entities
      UNION ALL SELECT (SELECT min(type) FROM entities WHERE type > types.type) FROM types WHERE type NOTNULL)
    SELECT type FROM types WHERE type NOTNULL LIMIT ${INTEGER}`,

  observations: `${OBSERVATION} WHERE entity_id = ? AND id > ? ${NEXT_BATCH}`,
  observationsSaying: `${OBSERVATION} WHERE entity_id = ? AND text IN ${GIVEN} ORDER BY id`,
  observationsById: `${OBSERVATION} WHERE id IN ${GIVEN}`,
  around: `SELECT * FROM (${OBSERVATION} WHERE entity_id = ? AND id < ? ORDER BY id DESC LIMIT ${INTEGER})
    UNION ALL SELECT * FROM (${OBSERVATION} WHERE entity_id = ? AND id >= ? ORDER BY id LIMIT ${INTEGER})
    ORDER BY id`,
  observationIds: (isOfEntity: boolean) => `SELECT json_group_array(id) FROM (SELECT id FROM observations
    WHERE ${isOfEntity ? 'entity_id = ?' : '? ISNULL'} AND coalesce(updated_at, created_at) BETWEEN ? AND ?
      AND (? ISNULL OR entity_id IN (SELECT id FROM entities e WHERE ${OF_TYPE})) ORDER BY id DESC LIMIT ${INTEGER})`,
  replaced: `SELECT row_id AS rowId, name, text, extra, created_at AS createdAt, at AS replacedAt
    FROM changes CROSS JOIN entries ON change_id = changes.id
    WHERE action = 'replace_observation' AND effect = 'removed' ORDER BY changes.id DESC LIMIT ${INTEGER}`,

  relation: `SELECT ${RELATION_FIELDS} FROM relations WHERE source = ? AND target = ? AND type = ?`,
  relations: `SELECT ${RELATION_FIELDS} FROM relations WHERE id > ? ${NEXT_BATCH}`,
  links: `SELECT ${RELATION_FIELDS}, (SELECT id FROM entities WHERE name = target) AS otherId
      FROM relations WHERE source = ? AND id > ?
    UNION ALL SELECT ${RELATION_FIELDS}, (SELECT id FROM entities WHERE name = source)
      FROM relations WHERE target = ? AND source <> target AND id > ?
    ${NEXT_BATCH}`,

  countsOf: `WITH chosen AS MATERIALIZED (SELECT id, name FROM entities WHERE id IN ${GIVEN})
    SELECT (SELECT count(*) FROM chosen) AS entities,
      (SELECT count(*) FROM observations WHERE entity_id IN (SELECT id FROM chosen)) AS observations,
      (SELECT count(*) FROM relations
        WHERE source IN (SELECT name FROM chosen) OR target IN (SELECT name FROM chosen)) AS relations`,
  owners: {
    entities: `SELECT json_group_array(e.id) FROM entities e WHERE e.id IN ${GIVEN} AND (? ISNULL OR ${OF_TYPE})`,
    observations: `SELECT json_group_array(e.id) FROM observations o CROSS JOIN entities e ON e.id = o.entity_id
      WHERE o.id IN ${GIVEN} AND (? ISNULL OR ${OF_TYPE})`,
  },

  changes: `SELECT * FROM changes WHERE id < ? AND at >= ? ORDER BY id DESC LIMIT ${BATCH}`,
  changesTo: `SELECT * FROM changes WHERE id < ? AND at >= ?
    AND EXISTS (SELECT 1 FROM entries WHERE change_id = changes.id AND ? IN (name, target))
    ORDER BY id DESC LIMIT ${BATCH}`,
  entries: `SELECT id, effect, kind, name, target, text, extra, row_id AS rowId, created_at AS createdAt
    FROM entries WHERE change_id = ? AND id > ? AND (? ISNULL OR ? IN (name, target)) ${NEXT_BATCH}`,
  renames: `SELECT name AS "from", target AS "to", change_id AS changeId
    FROM entries WHERE effect = 'renamed' ORDER BY id`,
};

/** Takes a trigram query or a plain needle, the id to start after and, if typed, the entity type. */
export function textsSql(
  scope: Scope,
  { isIndexed, isTyped }: { isIndexed: boolean; isTyped: boolean },
): string {
  const [row, fields, searched] =
    scope === 'entities'
      ? ['e', 'e.id AS entityId, e.name AS text, e.type AS entityType', 'e.name || e.type']
      : ['o', 'o.entity_id AS entityId, o.text', 'o.text'];
  const id = isIndexed ? 't.rowid' : `${row}.id`;
  const rows = isIndexed
    ? `${scope}_trigrams t CROSS JOIN ${scope} ${row} ON ${row}.id = t.rowid`
    : `${scope} ${row}`;
  const owner = isTyped && scope === 'observations' ? 'CROSS JOIN entities e ON e.id = o.entity_id' : '';
  return `SELECT ${id} AS id, ${fields} FROM ${rows} ${owner}
    WHERE ${isIndexed ? `${scope}_trigrams MATCH ?` : `instr(${searched}, ?)`} AND ${id} > ${INTEGER}
    ${isTyped ? `AND ${OF_TYPE}` : ''} ORDER BY ${id} LIMIT ${BATCH}`;
}
