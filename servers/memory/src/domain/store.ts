import type {
  Change,
  Counts,
  Entry,
  Extra,
  Link,
  Relation,
  Stored,
  StoredEntity,
  StoredObservation,
  StoredRelation,
} from './model.ts';

/** All that the server asks of a database. Rules, ranking, paging and history are written once, above it. */
export interface Store {
  /** Runs `work` on one unchanging view of the graph. */
  read<Result>(work: (graph: Reader) => Promise<Result>, signal?: AbortSignal): Promise<Result>;
  /** Runs `work` alone among all writers of all processes. It is durable on return, and undone if it throws. */
  write<Result>(work: (graph: Writer) => Promise<Result>, signal?: AbortSignal): Promise<Result>;
  /** Calls `changed` after each later change, by any process, until the returned function is called. */
  watch(changed: () => void): Promise<() => void>;
  /** Wipes what is left of removed rows from indexes, free space and logs. */
  wipe(): Promise<void>;
  close(): Promise<void>;
}

/** Matches any of `words`, or any word that starts with `prefix`. Words are as `wordsOf` makes them. */
export interface WordPattern {
  words: string[];
  prefix?: string | undefined;
}

export type Scope = 'entities' | 'observations';

/** An entity's name, with its type, or else one of its observations. */
export interface Text {
  id: number;
  entityId: number;
  text: string;
  entityType?: string;
}

/** Lists come in the order of their ids, starting after the id `after`. */
export interface Reader {
  /** Lets other calls run if this one has been busy for a while, and throws if it was cancelled. */
  pace(): Promise<void>;
  totals(): Promise<Counts & { revision: number }>;
  /** The highest id that each kind of row has ever had. */
  lastIds(): Promise<Counts>;
  /** How much belongs to these entities. */
  countsOf(entityIds: number[]): Promise<Counts>;

  entity(key: string | number): Promise<StoredEntity | undefined>;
  entities(after?: number): AsyncIterable<StoredEntity>;
  observations(entityId: number, after?: number): AsyncIterable<StoredObservation>;
  observationsSaying(entityId: number, texts: string[]): Promise<StoredObservation[]>;
  observationsById(ids: number[]): Promise<StoredObservation[]>;
  /** The observation and up to `reach` on each side of it in its entity. */
  around(observationId: number, reach: number): Promise<StoredObservation[]>;
  /** Newest first. */
  observationIds(filter: FactFilter, limit: number): Promise<number[]>;
  /** What `replace_observation` took away, newest first. */
  replaced(limit: number): Promise<Replaced[]>;
  relation(relation: Relation): Promise<StoredRelation | undefined>;
  relations(after?: number): AsyncIterable<StoredRelation>;
  links(name: string, after?: number): AsyncIterable<Link>;

  /** Names whose `looseName` starts with `prefix`. */
  names(prefix: string, limit: number): Promise<string[]>;
  types(limit: number): Promise<string[]>;
  /** Every text whose lower case holds `needle`, and perhaps some that do not. */
  textsLike(scope: Scope, needle: string, entityType?: string): AsyncIterable<Text[]>;
  /** Ids of the newest rows that match. An entity's words are those of its name and type. */
  withWords(scope: Scope, pattern: WordPattern, limit: number): Promise<number[]>;
  /** The entities that these rows are or belong to, once for each row. */
  owners(scope: Scope, ids: number[], entityType?: string): Promise<number[]>;

  /** Newest first. */
  changes(filter: ChangeFilter): AsyncIterable<Change>;
  entries(changeId: number, name?: string, after?: number): AsyncIterable<Entry & Stored>;
  /** Every rename and merge, oldest first. */
  renames(): Promise<{ from: string; to: string; changeId: number }[]>;

  /** Lines of the user's file that are not records of ours. */
  keptLines(): Promise<KeptLine[]>;
  note(key: string): Promise<string | undefined>;
}

export interface FactFilter {
  entityId?: number | undefined;
  entityType?: string | undefined;
  /** When it was stored or last replaced: from `since`, and before `until`. */
  since?: number | undefined;
  until?: number | undefined;
}

export interface Replaced {
  /** The observation that had this text. */
  rowId: number;
  name: string;
  text: string;
  extra: Extra;
  createdAt: number;
  replacedAt: number;
}

export interface ChangeFilter {
  /** The id of a change. */
  before?: number | undefined;
  /** A time. */
  since?: number | undefined;
  name?: string | undefined;
}

export interface KeptLine {
  bytes: Uint8Array;
  isDamaged: boolean;
}

/** A row that is being put back brings its id, which it gets again if that is free, and its times. */
type Draft<Fields> = Fields & Partial<Stored & { updatedAt: number }>;
export type EntityDraft = Draft<{ name: string; entityType: string; extra?: Extra }>;
export type ObservationDraft = Draft<{ text: string }>;
export type RelationDraft = Draft<Relation & { extra?: Extra }>;

/** A change from another store's history brings its id and its time. */
export type ChangeDraft = Omit<Change, 'id' | 'at'> & Partial<Change>;

/** Entries about an entity or its relations, or about one observation or relation. */
export type EntryFilter = { name: string } | { name: string; observation: string } | Relation;

/** Searches may not see what a transaction has written until it ends. */
export interface Writer extends Reader {
  addEntity(entity: EntityDraft): Promise<StoredEntity>;
  updateEntity(entity: StoredEntity): Promise<void>;
  /** Only once its observations are gone. */
  removeEntity(id: number): Promise<void>;
  addObservation(entityId: number, observation: ObservationDraft): Promise<StoredObservation>;
  updateObservation(id: number, text: string): Promise<void>;
  removeObservation(id: number): Promise<void>;
  /** Undefined if it is there already. */
  addRelation(relation: RelationDraft): Promise<StoredRelation | undefined>;
  removeRelation(id: number): Promise<void>;

  /** Adds to the change that `addChange` will conclude, unless another is named. */
  addEntry(entry: Entry, changeId?: number): Promise<void>;
  /** Makes this transaction a new revision, and returns its id. */
  addChange(change: ChangeDraft): Promise<number>;
  /** Without a filter, all of them. Returns how many there were. */
  removeEntries(filter?: EntryFilter & { changeIds: number[] }): Promise<number>;

  /** Says that an import follows, which asks for no `names`, `types`, `links` or `countsOf` before it ends. */
  expectImport(): Promise<void>;
  /** Keeps new rows from getting ids up to these. */
  reserveIds(lastIds: Counts): Promise<void>;
  setKeptLines(lines: KeptLine[]): Promise<void>;
  setNote(key: string, value: string): Promise<void>;
}
