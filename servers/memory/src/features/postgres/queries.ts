import { BATCH } from '../../domain/sql.ts';
import type { Scope } from '../../domain/store.ts';

// In each of these statements, $1 is the id of the graph.

// With statistics from before a graph grew, the planner takes any index that starts with the graph, and reads all
// of the graph for each row. So only `graph = $1` fits a primary key, and these spellings keep it away.
const BY_SECOND_INDEX = '-graph = -$1::bigint';
const BY_NO_INDEX = 'graph - $1::bigint = 0';

const hashed = (column: string, value: string): string =>
  `hashtextextended(${column}, graph) = hashtextextended(${value}, $1) AND ${column} = ${value} AND ${BY_NO_INDEX}`;
const ofType = (value: string): string =>
  `(${value}::text IS NULL OR lower(e.type) = lower(${value} COLLATE "C"))`;
const idOf = (name: string): string => `(SELECT id FROM entities WHERE ${hashed('name', name)})`;

const ENTITY = `SELECT id, name, type AS "entityType", extra, created_at AS "createdAt", updated_at AS "updatedAt"
  FROM entities`;
const OBSERVATION = `SELECT id, entity_id AS "entityId", text, created_at AS "createdAt", updated_at AS "updatedAt"
  FROM observations`;
const OF_ENTITY = `${OBSERVATION} WHERE ${BY_SECOND_INDEX} AND entity_id`;
const RELATION = `SELECT id, source AS "from", target AS "to", type AS "relationType", extra, created_at AS "createdAt"`;
const CHANGE = 'SELECT id, at, action, added, removed FROM changes WHERE graph = $1 AND id < $2 AND at >= $3';
const NEXT_BATCH = `ORDER BY id LIMIT ${BATCH}`;
const OWNER = 'SELECT FROM entities e WHERE e.graph = $1 AND e.id = entity_id';

export const SQL = {
  entityByName: `${ENTITY} WHERE ${hashed('name', '$2')}`,
  entityById: `${ENTITY} WHERE graph = $1 AND id = $2`,
  entities: `${ENTITY} WHERE graph = $1 AND id > $2 ${NEXT_BATCH}`,
  names: `SELECT name FROM entities
    WHERE ${BY_SECOND_INDEX} AND left(loose_name, 200) BETWEEN left($2, 200) AND left($3, 200)
      AND starts_with(loose_name, $2)
    ORDER BY left(loose_name, 200), loose_name, id LIMIT $4`,
  types: 'SELECT DISTINCT type FROM entities WHERE graph = $1 ORDER BY type LIMIT $2',

  observations: `${OF_ENTITY} = $3 AND id > $2 ${NEXT_BATCH}`,
  observationsSaying: `${OF_ENTITY} = $2 AND text = ANY ($3) ORDER BY id`,
  observationsById: `${OBSERVATION} WHERE graph = $1 AND id = ANY ($2) ORDER BY id`,
  around: `WITH owner AS (SELECT entity_id FROM observations WHERE graph = $1 AND id = $2)
    (${OF_ENTITY} = (TABLE owner) AND id < $2 ORDER BY id DESC LIMIT $3)
    UNION ALL (${OF_ENTITY} = (TABLE owner) AND id >= $2 ORDER BY id LIMIT $3 + 1) ORDER BY id`,
  observationIds: `SELECT id FROM observations WHERE graph = $1 AND ($2::bigint IS NULL OR entity_id = $2)
    AND updated_at BETWEEN $3 AND $4 AND ($5::text IS NULL OR EXISTS (${OWNER} AND ${ofType('$5')}))
    ORDER BY id DESC LIMIT $6`,
  replaced: `SELECT row_id AS "rowId", name, text, extra, created_at AS "createdAt", at AS "replacedAt"
    FROM changes c JOIN entries e ON e.graph = $1 AND change_id = c.id
    WHERE c.graph = $1 AND action = 'replace_observation' AND effect = 'removed' ORDER BY c.id DESC LIMIT $2`,

  relation: `${RELATION} FROM relations
    WHERE ${hashed('source || target || type', '$2::text || $3::text || $4::text')} AND source = $2 AND target = $3`,
  relations: `${RELATION} FROM relations WHERE graph = $1 AND id > $2 ${NEXT_BATCH}`,
  links: `(${RELATION}, ${idOf('target')} AS "otherId"
      FROM relations WHERE ${hashed('source', '$3')} AND id > $2 ${NEXT_BATCH})
    UNION ALL (${RELATION}, ${idOf('source')} AS "otherId"
      FROM relations WHERE ${hashed('target', '$3')} AND source <> target AND id > $2 ${NEXT_BATCH})
    ${NEXT_BATCH}`,

  countsOf: `WITH chosen AS (SELECT name FROM entities WHERE graph = $1 AND id = ANY ($2))
    SELECT (SELECT count(*) FROM chosen) AS entities,
      (SELECT count(*) FROM observations WHERE ${BY_SECOND_INDEX} AND entity_id = ANY ($2)) AS observations,
      (SELECT count(*) FROM (SELECT id FROM chosen JOIN relations ON ${hashed('source', 'name')}
        UNION SELECT id FROM chosen JOIN relations ON ${hashed('target', 'name')}) ends) AS relations`,

  changes: `${CHANGE} ORDER BY id DESC LIMIT ${BATCH}`,
  changesTo: `${CHANGE}
    AND EXISTS (SELECT FROM entries WHERE graph = $1 AND change_id = changes.id AND $4 IN (name, target))
    ORDER BY id DESC LIMIT ${BATCH}`,
  entries: `SELECT id, effect, kind, name, target, text, extra, row_id AS "rowId", created_at AS "createdAt"
    FROM entries WHERE graph = $1 AND id > $2 AND change_id = $3 AND ($4::text IS NULL OR $4 IN (name, target))
    ${NEXT_BATCH}`,
  renames: `SELECT name AS "from", target AS "to", change_id AS "changeId"
    FROM entries WHERE graph = $1 AND effect = 'renamed' ORDER BY change_id, id`,
  keptLines: 'SELECT bytes, is_damaged AS "isDamaged" FROM kept_lines WHERE graph = $1 ORDER BY id',
  note: 'SELECT value FROM notes WHERE graph = $1 AND key = $2',

  withWords: `SELECT DISTINCT id FROM words WHERE words @@ $2::tsquery AND ${BY_NO_INDEX} ORDER BY id DESC LIMIT $3`,
};

export const SCOPED_SQL: Record<Scope, { like: string; texts: string; owners: string }> = {
  entities: {
    like: `SELECT id FROM entities e WHERE graph = $1 AND lowered LIKE $2 AND ${ofType('$3')}`,
    texts: `SELECT id, id AS "entityId", name AS text, type AS "entityType"
      FROM entities WHERE graph = $1 AND id = ANY ($2) ORDER BY id`,
    owners: `SELECT id FROM entities e WHERE graph = $1 AND id = ANY ($2) AND ${ofType('$3')}`,
  },
  observations: {
    like: `SELECT id FROM observations
      WHERE graph = $1 AND lowered LIKE $2 AND ($3::text IS NULL OR EXISTS (${OWNER} AND ${ofType('$3')}))`,
    texts:
      'SELECT id, entity_id AS "entityId", text FROM observations WHERE graph = $1 AND id = ANY ($2) ORDER BY id',
    owners: `SELECT entity_id AS id FROM observations
      WHERE graph = $1 AND id = ANY ($2) AND ($3::text IS NULL OR EXISTS (${OWNER} AND ${ofType('$3')}))`,
  },
};
