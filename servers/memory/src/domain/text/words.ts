import { stem } from 'porter2';
import { BASE_FORMS, MONTHS, STOP_WORDS } from './english.ts';

// The stored indexes depend on what this file makes: a change needs a migration that rebuilds them.

const MAX_WORD_LENGTH = 64;
const NOT_ASCII = /[^\0-\x7f]/;
const UNSPACED = /([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{sc=Thai}]+)/u;
const ISO_DATE = /\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)(?:t|\b)/g;
const CONTRACTION = /\b[a-z]{1,7}n['’]t\b|['’](?:s|d|m|ll|re|ve)\b/g;

/** Letters with a stroke and ligatures, which Unicode does not take apart. */
const PLAIN_LETTERS: Record<string, string> = {
  ...{ ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l' },
  ...{ đ: 'd', ð: 'd', þ: 'th', ı: 'i', ς: 'σ' },
};

/** Lower case, without accents. */
export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll(/[\u0300-\u036f]/g, '')
    .replaceAll(/[ßæœøłđðþıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC');
}

/** One spelling for "José Núñez" and "jose_nunez". */
export const looseName = (name: string): string =>
  fold(name)
    .replaceAll(/[\s_-]+/g, ' ')
    .trim();

/** The words of a text as they are indexed and searched: folded, stemmed, and without stop words. */
export function wordsOf(text: string): string[] {
  let plain = fold(text);
  if (/['’]/.test(plain)) plain = plain.replaceAll(CONTRACTION, '');
  if (plain.includes('-')) {
    plain = plain.replaceAll(ISO_DATE, (_, year, month, day) => `${day} ${MONTHS[month - 1]} ${year} `);
  }
  // A time of day is one word, so that its hour is not taken for a date or a count.
  if (plain.includes(':')) plain = plain.replaceAll(/(?<=\d):(?=\d)/g, 'h');
  const tokens = NOT_ASCII.test(plain)
    ? (plain.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).flatMap(splitUnspaced)
    : (plain.match(/[a-z\d]+/g) ?? []);
  return tokens
    .filter((token) => !STOP_WORDS.has(token))
    .map((token) => baseOf(token.slice(0, MAX_WORD_LENGTH)));
}

function baseOf(token: string): string {
  // "08" and "8th" are both 8.
  if (token < ':') return /^0*(\d+)(?:st|nd|rd|th)?$/.exec(token)?.[1] ?? token;
  return stem(BASE_FORMS.get(token) ?? token);
}

/** Scripts without spaces have their words found as overlapping pairs of characters. */
function splitUnspaced(token: string): string[] {
  return token.split(UNSPACED).flatMap((part, position) => {
    if (position % 2 === 0) return part ? [part] : [];
    const characters = [...part];
    return characters.length === 1 ? [part] : characters.slice(1).map((next, at) => characters[at] + next);
  });
}

/** SQLite stores UTF-8, which has no way to spell half of a surrogate pair. */
export const wellFormed = (text: string): string => text.replaceAll(/\p{Surrogate}/gu, '\ufffd');
