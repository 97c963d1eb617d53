// Turns a question into weighted terms. The index holds English stems and pairs of unspaced characters, whatever
// the language. Another language is stemmed here instead, and its stem is looked up as a prefix.
import { MAX_QUERY_WORDS } from '../../domain/limits.ts';
import { STOP_WORDS } from '../../domain/text/english.ts';
import { fold, wordsOf } from '../../domain/text/words.ts';
import type { Language } from './languages.lazy.ts';
import { FRAMING_WORDS, RELATED_WORDS } from './thesaurus.ts';
import { CHARACTER_WEIGHT, FRAMING_WEIGHT, HINT_WEIGHT } from './weights.ts';

/** Words are of one family if they share at least this long a start. */
const FAMILY_LENGTH = 5;
const MIN_STEM_LENGTH = 3;
const MIN_PART_LENGTH = 4;
const MAX_COMPOUND_LENGTH = 40;
const HAN = /\p{sc=Han}/gu;

export interface Term {
  word: string;
  weight: number;
  synonyms: string[];
  /** Other forms of the word start with this. */
  stem?: string | undefined;
  /** Compounds have this inside them. */
  part?: string | undefined;
}

export interface Question {
  terms: Term[];
  /** Words such as "c#", which the index does not tell from "c". */
  symbols: string[];
  asksWhen: boolean;
  asksNow: boolean;
  asksBefore: boolean;
  /** What an answer to this kind of question has in it. */
  shape: RegExp | undefined;
  isFirstPerson: boolean;
}

const SHAPES = [
  {
    question:
      /^\W*(when|wann|cuándo)\b|\bhow (much|many|old|long|often|tall)\b|\bwie (viel|alt|hoch|lange)|cuánt|多少|多大|几|什么时候/i,
    answer: /\d|(mon|tues|wednes|thurs|fri|satur|sun)day|[一二两三四五六七八九十百千万]/i,
  },
  {
    question: /^\W*(where|wo|woher)\b|dónde/i,
    answer: /\b(in|at|to|from|near|en|aus|nach|bei) (the )?\p{Lu}/u,
  },
  { question: /^\W*(who|whom|wer|wen)\b|quién/i, answer: /\s\p{Lu}\p{Ll}/u },
];

const framing = new Set(wordsOf(FRAMING_WORDS));
const groups = RELATED_WORDS.map((group) => wordsOf(group.join(' ')));

export const symbolsOf = (text: string): string[] => text.toLowerCase().match(/\b[a-z](?:\+\+|#)/g) ?? [];

/** `hints` are other words that the answer may hold. */
export async function parseQuestion(text: string, hints: string[] = []): Promise<Question> {
  const { LANGUAGES, CHINESE_STOP_WORDS } = await import('./languages.lazy.ts');
  const language = languageOf(text, LANGUAGES);
  const termsOf = (phrase: string): Term[] => {
    const terms = language ? foreignTerms(phrase, language) : wordsOf(phrase).map(englishTerm);
    const isEmpty = (word: string): boolean => [...word].every((each) => CHINESE_STOP_WORDS.has(each));
    // Many Chinese words are one character, which the index has only as part of a pair.
    const characters = (phrase.match(HAN) ?? []).map((word) => ({
      word,
      weight: CHARACTER_WEIGHT,
      synonyms: [],
      part: word,
    }));
    return [...characters, ...terms].filter(({ word }) => !isEmpty(word));
  };
  const hinted = termsOf(hints.join(', ')).map((term) => ({ ...term, weight: term.weight * HINT_WEIGHT }));
  const distinct = new Map<string, Term>();
  for (const term of [...termsOf(text), ...hinted])
    if (!distinct.has(term.word)) distinct.set(term.word, term);
  const terms = [...distinct.values()].slice(0, MAX_QUERY_WORDS);
  return {
    terms: terms.map((term) => ({ ...term, synonyms: term.synonyms.filter((word) => !distinct.has(word)) })),
    symbols: symbolsOf([text, ...hints].join(' ')),
    asksWhen: /^\W*when\b|\bhow long\b|\b(what|which) (year|month|day|date)\b/i.test(text),
    shape: SHAPES.find(({ question }) => question.test(text))?.answer,
    asksNow: /\b(now|nowadays|current(ly)?|these days|latest|still|jetzt|aktuell|ahora)\b|现在/i.test(text),
    asksBefore: /\b(used? to|before|previous(ly)?|former(ly)?|originally|früher|antes)\b|以前/i.test(text),
    isFirstPerson: /\b(I|[Mm]y|me|[Ii]ch|[Mm]eine?[mnrs]?|[Mm]is?)\b|我/.test(text),
  };
}

const tokensOf = (text: string): string[] => text.match(/[\p{L}\p{N}\p{M}]+(?:[-:]\d+)*/gu) ?? [];

/** The language whose stop words the text has most of. Undefined for English. */
function languageOf(text: string, languages: Language[]): Language | undefined {
  const tokens = tokensOf(fold(text.replaceAll(/['’]\w+/g, ''))).filter((token) => !/^[a-z]$/.test(token));
  const hits = (stopWords: ReadonlySet<string>): number =>
    tokens.filter((token) => stopWords.has(token)).length;
  // A script of its own counts for more than nothing, and less than a stop word.
  const scoreOf = ({ stopWords, script }: Language): number =>
    hits(stopWords) + (!script.test('a') && script.test(text) ? 0.5 : 0);
  const [best] = languages.toSorted((one, other) => scoreOf(other) - scoreOf(one));
  if (!best || scoreOf(best) <= hits(STOP_WORDS)) return undefined;
  // One stop word proves little: "dog" is one in Danish, and "car" in French.
  const opensQuestion = text.includes('?') && best.stopWords.has(tokens[0] ?? '');
  const hasForeignWord = /¿|(^|\s)\p{Ll}*(?![a-z])\p{Ll}/u.test(text) || !best.script.test('a');
  return scoreOf(best) >= 2 || opensQuestion || hasForeignWord ? best : undefined;
}

function englishTerm(word: string): Term {
  const synonyms = [...new Set(groups.filter((group) => group.includes(word)).flat())];
  return { word, weight: framing.has(word) ? FRAMING_WEIGHT : 1, synonyms };
}

function foreignTerms(text: string, { stem, stopWords }: Language): Term[] {
  const tokens = tokensOf(text).slice(0, MAX_QUERY_WORDS * 10);
  // Within a sentence, a capital marks a name or a German noun.
  const telling = tokens.filter(
    (token, at) => !stopWords.has(fold(token)) || (at > 0 && /^\p{Lu}\p{Ll}/u.test(token)),
  );
  return (telling.length > 0 ? telling : tokens).flatMap((token) => {
    const root = fold(stem(token.toLowerCase()));
    return wordsOf(token).map((word) => {
      const isWord = /^\p{L}+$/u.test(token) && token.length <= MAX_COMPOUND_LENGTH;
      const start = word.startsWith(root) ? root : word;
      return {
        word,
        weight: 1,
        synonyms: isWord ? partsOf(token) : [],
        stem: isWord && start.length >= MIN_STEM_LENGTH ? start : undefined,
        part: isWord && start.length >= MIN_PART_LENGTH ? start : undefined,
      };
    });
  });
}

/** What a compound may be made of: "Monatsmiete" ends in "miete". */
function partsOf(token: string): string[] {
  const parts: string[] = [];
  for (let cut = MIN_PART_LENGTH; cut <= token.length - MIN_PART_LENGTH; cut++)
    parts.push(token.slice(0, cut), token.slice(cut));
  return wordsOf(parts.join(' '));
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
