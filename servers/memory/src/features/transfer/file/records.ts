import type { Entity, Extra, Relation } from '../../../domain/model.ts';
import type { KeptLine } from '../../../domain/store.ts';
import { wellFormed } from '../../../domain/text/words.ts';
import { otherMembers, type Parsed } from './json-text.ts';

export type EntityRecord = { kind: 'entity'; extra: Extra } & Entity;
export type RelationRecord = { kind: 'relation'; extra: Extra } & Relation;
export type FileRecord = EntityRecord | RelationRecord | ({ kind: 'kept' } & KeptLine);

const ENTITY_FIELDS = ['type', 'name', 'entityType', 'observations'];
const RELATION_FIELDS = ['type', 'from', 'to', 'relationType'];

type Fields = Record<string, unknown>;

export const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isText = (value: unknown): value is string => typeof value === 'string';

/** The records in one JSON value: a record, a list of records, or a whole graph as read_graph prints it. */
export function* recordsIn(parsed: Parsed): Iterable<FileRecord> {
  const { value } = parsed;
  const nested = (item: unknown): Parsed => ({ value: item, source: JSON.stringify(item) });
  if (Array.isArray(value) && value.every(isObject)) {
    for (const item of value) yield toRecord(nested(item));
  } else if (isGraph(value)) {
    const { entities = [], relations = [], ...others } = value;
    for (const item of entities) yield toRecord(nested(item), 'entity');
    for (const item of relations) yield toRecord(nested(item), 'relation');
    if (Object.keys(others).length > 0) yield kept(nested(others), false);
  } else {
    yield toRecord(parsed);
  }
}

export function isGraph(value: unknown): value is { entities?: unknown[]; relations?: unknown[] } {
  if (!isObject(value) || 'type' in value) return false;
  const lists = [value.entities, value.relations].filter((list) => list !== undefined);
  return lists.length > 0 && lists.every(Array.isArray);
}

function toRecord(parsed: Parsed, assumedType?: string): FileRecord {
  const { value: fields, source } = parsed;
  if (!isObject(fields)) return kept(parsed, true);
  const shape = shapeOf(fields) ?? assumedType;
  const type = isText(fields.type) ? fields.type.trim().toLowerCase() : (fields.type ?? shape);
  if (type === 'entity') return toEntity(fields, source) ?? kept(parsed, true);
  if (type === 'relation') return toRelation(fields, source) ?? kept(parsed, true);
  // With the fields of one of ours, the type is more likely misspelt than another program's.
  return kept(parsed, shape !== undefined);
}

function shapeOf(fields: Fields): string | undefined {
  if ('relationType' in fields) return 'relation';
  return 'entityType' in fields || 'observations' in fields ? 'entity' : undefined;
}

function toEntity(fields: Fields, source: string): EntityRecord | undefined {
  const { name } = fields;
  const entityType = fields.entityType ?? '';
  const observations: unknown[] = [fields.observations ?? []].flat();
  if (!isText(name) || !isText(entityType) || !observations.every(isText)) return undefined;
  return {
    kind: 'entity',
    name: wellFormed(name),
    entityType: wellFormed(entityType),
    observations: observations.map(wellFormed),
    extra: extraOf(fields, source, ENTITY_FIELDS),
  };
}

function toRelation(fields: Fields, source: string): RelationRecord | undefined {
  const { from, to, relationType } = fields;
  if (!isText(from) || !isText(to) || !isText(relationType)) return undefined;
  return {
    kind: 'relation',
    from: wellFormed(from),
    to: wellFormed(to),
    relationType: wellFormed(relationType),
    extra: extraOf(fields, source, RELATION_FIELDS),
  };
}

function extraOf(fields: Fields, source: string, known: string[]): Extra {
  return Object.keys(fields).every((key) => known.includes(key)) ? null : otherMembers(source, known);
}

function kept({ source }: Parsed, isDamaged: boolean): FileRecord {
  return { kind: 'kept', bytes: Buffer.from(source.replaceAll(/\n\s*/g, '')), isDamaged };
}

/** Text that is written as it is. */
export const verbatim = (text: string): FileRecord => ({
  kind: 'kept',
  bytes: Buffer.from(text),
  isDamaged: false,
});

/** A line in the official format, without its line end. */
export function toLine(record: FileRecord): Uint8Array {
  if (record.kind === 'kept') return record.bytes;
  const json = JSON.stringify(
    record.kind === 'entity'
      ? {
          type: 'entity',
          name: record.name,
          entityType: record.entityType,
          observations: record.observations,
        }
      : { type: 'relation', from: record.from, to: record.to, relationType: record.relationType },
  );
  return Buffer.from(record.extra ? `${json.slice(0, -1)},${record.extra.slice(1)}` : json);
}
