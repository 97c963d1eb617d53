import type { StoredObservation } from '../../domain/model.ts';
import { MONTHS, STOP_WORDS } from '../../domain/text/english.ts';
import { wordsOf } from '../../domain/text/words.ts';

const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');

/** Capitalised words that date or number a line without saying who it is about. */
const CALENDAR = new Set([...MONTHS, ...WEEKDAYS].flatMap((word) => [word, word.slice(0, 3)]));
const LABELS = new Set(['pm', 'utc', 'gmt', 'date', 'time', 'session', 'turn', 'speaker']);

const MONTH = `(${wordsOf(MONTHS.join(' ')).join('|')})`;
const DAY = new RegExp(`\\b(\\d\\d? ${MONTH}|${MONTH} \\d\\d?) \\d{4}\\b`);

const OPENING_WORDS = 10;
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
  /** In words, without a label that says who spoke and when. */
  length: number;
  /** The first name in it: the speaker of a line of dialogue, or what a statement is about. */
  subject: string | undefined;
  /** Whether it has the form "Name: what was said". */
  isSpeech: boolean;
  /** The date that it starts with, which groups it with the rest of that day's talk. */
  day: string | undefined;
  isFirstPerson: boolean;
  /** Whether it reads like a turn of a conversation, even without a speaker. */
  isChatty: boolean;
  /** The share of it that is questions, from 0 to 1. */
  asking: number;
  tellsTime: boolean;
}

export function toFact(observation: StoredObservation): Fact {
  const { id, entityId, createdAt, updatedAt } = observation;
  const text = observation.text.slice(0, MAX_READ_LENGTH);
  const opening = text.slice(0, OPENING_LENGTH);
  const name = opening.match(CAPITALISED)?.find((word) => isName(word.toLowerCase()));
  const colon = name === undefined ? -1 : opening.indexOf(': ', opening.indexOf(name));
  const said = text.slice(colon + 1);
  const words = wordsOf(text);
  const asked = /[?？]/.test(said)
    ? said.split(/(?<=[.!?。！？])/).filter((part) => /[?？]$/.test(part))
    : [];
  return {
    id,
    entityId,
    text: observation.text,
    createdAt,
    updatedAt,
    words,
    length: words.length - (colon < 0 ? 0 : wordsOf(text.slice(0, colon)).length),
    day: DAY.exec(words.slice(0, OPENING_WORDS).join(' '))?.[0],
    subject: name && wordsOf(name)[0],
    isSpeech: colon >= 0,
    isFirstPerson: /\b(I|[Mm]y|me|[Ww]e|[Oo]ur)\b/.test(said),
    isChatty: /\b(I|[Yy]ou|[Yy]our)\b.*[.!?]|[!?！？]/.test(said.slice(0, OPENING_LENGTH * 5)),
    asking: asked.join('').length / Math.max(1, said.length),
    tellsTime: TELLS_TIME.test(said),
  };
}

const isName = (word: string): boolean => !STOP_WORDS.has(word) && !CALENDAR.has(word) && !LABELS.has(word);
