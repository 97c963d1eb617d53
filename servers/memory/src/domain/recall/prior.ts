import { wordsOf } from '../text/words.ts';
import type { Fact } from './fact.ts';
import type { Question } from './question.ts';
import { ASKING_PENALTY, BREVITY_PENALTY, FIRST_PERSON_BOOST, SUBJECT_BOOST, TIME_BOOST } from './weights.ts';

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
