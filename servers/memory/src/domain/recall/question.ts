import { MAX_QUERY_WORDS } from '../limits.ts';
import { wordsOf } from '../text/words.ts';
import { FRAMING_WORDS, RELATED_WORDS } from './thesaurus.ts';

const FRAMING_WEIGHT = 0.3;

/** Words are of one family if they share at least this long a start. */
const FAMILY_LENGTH = 5;

export interface Term {
  word: string;
  weight: number;
  synonyms: string[];
}

export interface Question {
  terms: Term[];
  asksWhen: boolean;
}

const framing = new Set(wordsOf(FRAMING_WORDS));
const groups = RELATED_WORDS.map((group) => wordsOf(group.join(' ')));

export function parseQuestion(text: string): Question {
  const words = [...new Set(wordsOf(text))].slice(0, MAX_QUERY_WORDS);
  const terms = words.map((word) => {
    const related = new Set(groups.filter((group) => group.includes(word)).flat());
    const synonyms = [...related].filter((other) => !words.includes(other));
    return { word, weight: framing.has(word) ? FRAMING_WEIGHT : 1, synonyms };
  });
  return { terms, asksWhen: /^\W*when\b|\bhow long\b|\b(what|which) (year|month|day|date)\b/i.test(text) };
}

export const familyOf = (word: string): string | undefined =>
  word.length >= FAMILY_LENGTH && !/\d/.test(word) ? word.slice(0, FAMILY_LENGTH) : undefined;

/** Whether one is the other with an ending that the stemmer leaves: "mentor" and "mentorship". */
export function areAkin(one: string, other: string): boolean {
  const shorter = Math.min(one.length, other.length);
  // Long stems may also differ in their last letter: "creativ" and "creation".
  const shared = shorter >= FAMILY_LENGTH + 2 ? shorter - 1 : shorter;
  return shorter >= FAMILY_LENGTH && one.startsWith(other.slice(0, shared)) && familyOf(one) !== undefined;
}
