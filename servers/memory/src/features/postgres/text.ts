import type { Scope, WordPattern } from '../../domain/store.ts';
import { wellFormed, wordsOf } from '../../domain/text/words.ts';

// How text is spelled in the database. This is part of the stored format.

/** A tsvector holds a megabyte, and a word is at most 256 bytes. */
const WORDS_IN_A_ROW = 3000;

/** PostgreSQL's text cannot hold NUL. U+0001 starts a pair for it and for itself, which keeps the order. */
export const toStored = (text: string): string =>
  wellFormed(text).replaceAll('\x01', '\x01\x02').replaceAll('\0', '\x01\x01');

export const fromStored = (text: string): string =>
  text.includes('\x01') ? text.replaceAll('\x01\x01', '\0').replaceAll('\x01\x02', '\x01') : text;

export const likePattern = (needle: string): string => `%${needle.replaceAll(/[\\%_]/g, '\\$&')}%`;

/** Each word carries its graph and scope, so that a search costs nothing for the other graphs in the index. */
const lexeme = (graph: number, scope: Scope, word: string): string => `${graph}${scope[0]}:${word}`;

/** The different words of a text, in as many space-separated lists as it takes. */
export function lexemeLists(graph: number, scope: Scope, text: string): string[] {
  const lexemes = [...new Set(wordsOf(text))].map((word) => lexeme(graph, scope, word));
  const lists: string[] = [];
  for (let start = 0; start < lexemes.length; start += WORDS_IN_A_ROW) {
    lists.push(lexemes.slice(start, start + WORDS_IN_A_ROW).join(' '));
  }
  return lists;
}

export function wordQuery(graph: number, scope: Scope, { words, prefix }: WordPattern): string {
  const literal = (word: string): string => `'${lexeme(graph, scope, word).replaceAll(/['\\]/g, '\\$&')}'`;
  return [...words.map(literal), ...(prefix ? [`${literal(prefix)}:*`] : [])].join(' | ');
}
