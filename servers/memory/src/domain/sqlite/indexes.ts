import type { Scope, WordPattern } from '../store.ts';
import { wordsOf } from '../text/words.ts';
import type { Connection } from './driver.ts';

/** Both drivers bind numbers as floats, which FTS5 does not take for row ids. */
export const INTEGER = 'CAST(? AS INTEGER)';

export const INDEX_TABLES = ['entities', 'observations'].flatMap((scope) => [
  `${scope}_trigrams`,
  `${scope}_words`,
]);

/** Those that an import neither reads nor fills in order. */
const SECONDARY_INDEXES = [
  'entities_by_loose_name',
  'entities_by_type',
  'relations_by_source',
  'relations_by_target',
];
const DEFAULT_AUTOMERGE = 4;

const MIN_TRIGRAMS = 5;
const MAX_TRIGRAMS = 16;
const BATCH_CHARS = 200_000;

/** FTS5 takes a NUL for the end of the text. */
const withoutNul = (text: string): string => text.replaceAll('\0', ' ');

const literal = (text: string): string => `"${text.replaceAll('"', '""')}"`;

/** The two indexes of a table, for one transaction. Filling them in batches is about twice as quick. */
export class Indexes {
  readonly #db: Connection;
  readonly #scope: Scope;
  readonly #waiting = new Map<number, string>();
  #waitingChars = 0;

  constructor(db: Connection, scope: Scope) {
    this.#db = db;
    this.#scope = scope;
  }

  add(id: number, text: string): void {
    this.#waiting.set(id, text);
    this.#waitingChars += text.length + 1;
    if (this.#waitingChars >= BATCH_CHARS) this.flush();
  }

  remove(id: number): void {
    if (this.#waiting.delete(id)) return;
    this.#db.run(`DELETE FROM ${this.#scope}_trigrams WHERE rowid = ${INTEGER}`, id);
    this.#db.run(`DELETE FROM ${this.#scope}_words WHERE rowid = ${INTEGER}`, id);
  }

  flush(): void {
    // FTS5 writes a segment whenever an id is lower than the last.
    const rows = [...this.#waiting].sort(([one], [other]) => one - other);
    this.#waiting.clear();
    this.#waitingChars = 0;
    if (rows.length === 0) return;
    this.#insert('trigrams', rows, (text) => withoutNul(text.toLowerCase()));
    this.#insert('words', rows, (text) => wordsOf(text).join(' '));
  }

  /** In one statement, since a call into SQLite costs about as much as indexing a short text. */
  #insert(index: 'trigrams' | 'words', rows: [number, string][], spell: (text: string) => string): void {
    const members = rows.map(([id, text]) => `"${id}":${JSON.stringify(spell(text))}`);
    this.#db.run(
      `INSERT INTO ${this.#scope}_${index} (rowid, text) SELECT CAST(key AS INTEGER), value FROM json_each(?)`,
      `{${members.join(',')}}`,
    );
  }
}

/**
 * Spares a first import the work of keeping indexes in order row by row, which slows down sharply once they outgrow
 * the cache. Returns the statements that catch up, which must run before the commit.
 */
export function postponeUpkeep(db: Connection): string[] {
  const automerge = (table: string, segments: number): string =>
    `INSERT INTO ${table} (${table}, rank) VALUES ('automerge', ${segments})`;
  const creations = SECONDARY_INDEXES.map((name) =>
    db.value<string>('SELECT sql FROM sqlite_schema WHERE name = ?', name),
  );
  for (const name of SECONDARY_INDEXES) db.exec(`DROP INDEX ${name}`);
  for (const table of INDEX_TABLES) db.exec(automerge(table, 0));
  return [
    ...creations,
    ...INDEX_TABLES.flatMap((table) => [optimize(table), automerge(table, DEFAULT_AUTOMERGE)]),
  ];
}

/** Merges all the segments of a text index into one. */
export const optimize = (table: string): string => `INSERT INTO ${table} (${table}) VALUES ('optimize')`;

/** A query that every text with `needle` in it matches. Undefined if the needle is too short to have one. */
export function trigramQuery(needle: string): string | undefined {
  const characters = [...withoutNul(needle)];
  const last = characters.length - 3;
  if (last < 0) return undefined;
  // Each trigram costs a look-up, and a few spread over the needle narrow it down as well as all.
  const gaps = Math.min(last, Math.max(MIN_TRIGRAMS - 1, Math.ceil(last / 3)), MAX_TRIGRAMS - 1);
  const trigrams = new Set<string>();
  for (let gap = 0; gap <= gaps; gap++) {
    const start = Math.round((last * gap) / (gaps || 1));
    trigrams.add(characters.slice(start, start + 3).join(''));
  }
  return [...trigrams].map(literal).join(' AND ');
}

export function wordQuery({ words, prefix }: WordPattern): string {
  return [...words.map(literal), ...(prefix ? [`${literal(prefix)}*`] : [])].join(' OR ');
}
