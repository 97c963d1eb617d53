import { wordsOf } from '../../domain/text/words.ts';
import type { Fact } from './fact.ts';
import { type Question, symbolsOf } from './question.ts';
import {
  ASKING_PENALTY,
  BREVITY_PENALTY,
  FIRST_PERSON_BOOST,
  FORMER_PENALTY,
  MENTION,
  OTHER_SYMBOL_PENALTY,
  RECENCY_BOOST,
  SHAPE_BOOST,
  SUBJECT_BOOST,
  TIME_BOOST,
} from './weights.ts';

/** How likely a fact of this kind is to answer, whatever words it matches. 1 is neutral. */
export function priorOf(fact: Fact, entityName: string, question: Question, meanLength: number): number {
  const about = aboutness(fact, entityName, question);
  const brevity = fact.isSpeech ? Math.max(0, 1 - fact.length / meanLength) : 0;
  return (
    (1 + SUBJECT_BOOST * about) *
    (1 + (fact.isFirstPerson ? FIRST_PERSON_BOOST * about : 0)) *
    (1 + (question.asksWhen && fact.tellsTime ? TIME_BOOST : 0)) *
    (1 - BREVITY_PENALTY * brevity) *
    (1 - ASKING_PENALTY * fact.asking)
  );
}

const FORMER = /\b(used to|formerly|previously|no longer|lived|worked|until|früher|antes)\b|以前/i;

/** The same for a fact in a list. `recency` is from 0, for its entity's oldest, to 1. */
export function listPriorOf(fact: Fact, entityName: string, question: Question, recency: number): number {
  const asOwner = aboutness({ ...fact, subject: undefined, isSpeech: false }, entityName, question);
  const about = Math.max(asOwner, MENTION * aboutness(fact, '', question));
  const symbols = symbolsOf(`${entityName} ${fact.text}`);
  const isOtherSymbol =
    question.symbols.length > 0
      ? !symbols.some((symbol) => question.symbols.includes(symbol))
      : symbols.some((symbol) => question.terms.some(({ word }) => word === symbol[0]));
  return (
    (1 + SUBJECT_BOOST * about) *
    (1 + (question.asksWhen && fact.tellsTime ? TIME_BOOST : 0)) *
    (1 + (question.shape?.test(fact.text) ? SHAPE_BOOST : 0)) *
    (1 + RECENCY_BOOST * recency) *
    (1 - (question.asksNow && FORMER.test(fact.text) ? FORMER_PENALTY : 0)) *
    (1 - (isOtherSymbol ? OTHER_SYMBOL_PENALTY : 0))
  );
}

/** From 0 to 1: how surely the fact is by or about someone whom the question names. */
function aboutness({ subject, isSpeech }: Fact, entityName: string, { terms }: Question): number {
  const isAsked = (word: string | undefined): boolean => terms.some((term) => term.word === word);
  if (isAsked(subject)) return 1;
  const name = wordsOf(entityName);
  // In an entity named after both speakers, a line of the other one.
  if (isSpeech && name.includes(subject ?? '')) return 0;
  // People are often called by their first name alone.
  if (name.length <= 3 && isAsked(name[0]) && !/\d/.test(entityName)) return 1;
  return isSpeech ? 0 : name.filter(isAsked).length / Math.max(1, name.length);
}
