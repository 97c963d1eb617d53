import type { Scope, WordPattern } from '../store.ts';
import { wordsOf } from '../text/words.ts';
import type { Connection } from './driver.ts';

/** Both drivers bind numbers as floats, which FTS5 does not take for row ids. */
export const INTEGER = 'CAST(? AS INTEGER)';

export const INDEX_TABLES = ['entities', 'observations'].flatMap((scope) => [
  `${scope}_trigrams`,
  `${scope}_words`,
]);

const MAX_TRIGRAMS = 24;

const statementsFor = (scope: Scope) => ({
  addTrigrams: `INSERT INTO ${scope}_trigrams (rowid, text) VALUES (${INTEGER}, ?)`,
  addWords: `INSERT INTO ${scope}_words (rowid, text) VALUES (${INTEGER}, ?)`,
  removeTrigrams: `DELETE FROM ${scope}_trigrams WHERE rowid = ${INTEGER}`,
  removeWords: `DELETE FROM ${scope}_words WHERE rowid = ${INTEGER}`,
});

const STATEMENTS = { entities: statementsFor('entities'), observations: statementsFor('observations') };

/** FTS5 takes a NUL for the end of the text. */
const withoutNul = (text: string): string => text.replaceAll('\0', ' ');

const literal = (text: string): string => `"${text.replaceAll('"', '""')}"`;

export function index(db: Connection, scope: Scope, id: number, text: string): void {
  db.run(STATEMENTS[scope].addTrigrams, id, withoutNul(text.toLowerCase()));
  db.run(STATEMENTS[scope].addWords, id, wordsOf(text).join(' '));
}

export function unindex(db: Connection, scope: Scope, id: number): void {
  db.run(STATEMENTS[scope].removeTrigrams, id);
  db.run(STATEMENTS[scope].removeWords, id);
}

/** A query that every text with `needle` in it matches. Undefined if the needle is too short to have one. */
export function trigramQuery(needle: string): string | undefined {
  const characters = [...withoutNul(needle)];
  const last = characters.length - 3;
  if (last < 0) return undefined;
  const step = Math.ceil((last + 1) / MAX_TRIGRAMS);
  const trigrams = new Set<string>();
  for (let start = last; start >= 0; start -= step) trigrams.add(characters.slice(start, start + 3).join(''));
  return [...trigrams].map(literal).join(' AND ');
}

export function wordQuery({ words, prefix }: WordPattern): string {
  return [...words.map(literal), ...(prefix ? [`${literal(prefix)}*`] : [])].join(' OR ');
}
