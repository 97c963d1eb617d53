import type { StoredObservation } from '../model.ts';
import { MONTHS, STOP_WORDS } from '../text/english.ts';
import { wordsOf } from '../text/words.ts';

const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');

/** Capitalised words that date or number a line without saying who it is about. */
const CALENDAR = new Set([...MONTHS, ...WEEKDAYS].flatMap((word) => [word, word.slice(0, 3)]));
const LABELS = new Set(['pm', 'utc', 'gmt', 'date', 'time', 'session', 'turn', 'speaker']);

const OPENING_LENGTH = 100;
const CAPITALISED = /(?<![\p{L}\p{N}])\p{Lu}\p{L}+(?![\p{L}\p{N}])/gu;

const TELLS_TIME = new RegExp(
  `\\b(yesterday|today|tonight|tomorrow|ago|recently|since|(last|next|this|past) (week|weekend|month|year|night|morning|spring|summer|fall|autumn|winter|mon|tue|wed|thu|fri|sat|sun)\\w*|(days?|weeks?|months?|years?)|on (${WEEKDAYS.join('|')})|in ((19|20)\\d\\d|${MONTHS.join('|')}))\\b`,
  'i',
);

/** Reading a longer fact to its end would make one huge observation slow every question. */
const MAX_READ_LENGTH = 20_000;

/** An observation with what can be told from its text alone. */
export interface Fact extends StoredObservation {
  words: string[];
  /** The first name in it: the speaker of a line of dialogue, or what a statement is about. */
  subject: string | undefined;
  /** Whether it has the form "Name: what was said". */
  isSpeech: boolean;
  asks: boolean;
  tellsTime: boolean;
}

export function toFact(observation: StoredObservation): Fact {
  const text = observation.text.slice(0, MAX_READ_LENGTH);
  const opening = text.slice(0, OPENING_LENGTH);
  const name = [...opening.matchAll(CAPITALISED)].find(([word]) => isName(word.toLowerCase()));
  return {
    ...observation,
    words: wordsOf(text),
    subject: name && wordsOf(name[0])[0],
    isSpeech: name !== undefined && opening.includes(': ', name.index),
    asks: /[?？]/.test(text),
    tellsTime: TELLS_TIME.test(text),
  };
}

const isName = (word: string): boolean => !STOP_WORDS.has(word) && !CALENDAR.has(word) && !LABELS.has(word);
