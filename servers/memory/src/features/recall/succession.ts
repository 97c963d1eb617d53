// Tells whether a newer fact may outdate an older one of the same entity: by their topic, their words and, with
// embeddings, their meaning. It is only ever a guess, so nothing is retired on it.
import type { StoredObservation } from '../../domain/model.ts';
import type { Reader } from '../../domain/store.ts';
import { fold, wordsOf } from '../../domain/text/words.ts';
import { toFact } from './fact.ts';
import { CHANGE, RELATIVE, TOPICS } from './topics.ts';

/** A fact is compared with this many of its entity's newest. */
const COMPARED_FACTS = 500;
const MAX_COMPARED_LENGTH = 500;

/** Each adds to the cosine of the two facts. */
const EVIDENCE = { topic: 0.5, word: 0.15, change: 0.12 };
/** Stands in for the cosine where there are no embeddings, and the facts share a word or a topic. */
const ASSUMED_LIKENESS = 0.18;
/** A needless hint about an older fact costs less than ranking a newer one too high. */
const ENOUGH = { older: 0.29, newer: 0.31, sure: 0.45 };

const LIGHT_WORDS = new Set(
  wordsOf('user like love enjoy want use get go take make buy day week month year last called named prefer'),
);

/** The cosine of two facts by their ids, if both have a vector. */
export type Likeness = (one: number, other: number) => number | undefined;

export const byAge = (one: StoredObservation, other: StoredObservation): number =>
  one.updatedAt - other.updatedAt || one.id - other.id;

/** An entity's newest facts, and those among `also` that are its own. */
export async function comparedFacts(
  graph: Reader,
  entityId: number,
  also: StoredObservation[] = [],
): Promise<StoredObservation[]> {
  const ids = await graph.observationIds({ entityId }, COMPARED_FACTS);
  const own = also.filter((fact) => fact.entityId === entityId).map(({ id }) => id);
  return graph.observationsById([...new Set([...ids, ...own])]);
}

const plainOf = (text: string): string => fold(text).replaceAll('_', ' ');
const topicsIn = (plain: string) => TOPICS.filter(({ pattern }) => pattern.test(plain));
export const topicsOf = (text: string): string[] => topicsIn(plainOf(text)).map(({ name }) => name);

/** A turn of a conversation records what was said, which stays true. */
function isTurn(fact: StoredObservation): boolean {
  if (!fact.text.includes(': ')) return false;
  const { isSpeech, isChatty, day } = toFact(fact);
  return isSpeech && (isChatty || day !== undefined);
}

function statementOf(fact: StoredObservation, name: string[]) {
  if (isTurn(fact)) return [];
  const telling = wordsOf(fact.text.replace(CHANGE, '')).filter(
    (word) => !name.includes(word) && !LIGHT_WORDS.has(word),
  );
  return {
    fact,
    words: telling.filter((word) => !/\d/.test(word)),
    figures: wordsOf(fact.text)
      .filter((word) => /\d/.test(word))
      .join(),
    plain: plainOf(fact.text),
    relative: RELATIVE.exec(fact.text)?.[1]?.toLowerCase(),
    tellsChange: CHANGE.test(fact.text),
  };
}

type Statement = Exclude<ReturnType<typeof statementOf>, never[]>;

export interface Rival {
  fact: StoredObservation;
  /** Whether both are unlikely to hold, as two homes are and two allergies are not. */
  conflicts: boolean;
  /** Whether that is plain without knowing that both answer one question. */
  isSure: boolean;
}

export class Succession {
  readonly #statements: Statement[];
  readonly #likeness: Likeness | undefined;
  readonly #uses = new Map<string, number>();

  /** `facts` are of the entity `name`. */
  constructor(name: string, facts: StoredObservation[], likeness?: Likeness) {
    const own = wordsOf(name);
    this.#statements = facts
      .filter(({ text }) => text.length <= MAX_COMPARED_LENGTH)
      .sort(byAge)
      .flatMap((fact) => statementOf(fact, own));
    this.#likeness = likeness;
    for (const { words } of this.#statements)
      for (const word of new Set(words)) this.#uses.set(word, (this.#uses.get(word) ?? 0) + 1);
  }

  /** The facts about the same thing on one side of it in time, likeliest first. */
  rivalsOf(id: number, side: 'older' | 'newer'): Rival[] {
    const at = this.#statements.findIndex(({ fact }) => fact.id === id);
    const own = this.#statements[at];
    if (!own) return [];
    // Only these are looked for in the others, since the patterns are slow to compile and to run.
    const topics = topicsIn(own.plain);
    return this.#statements
      .flatMap((other, index) => {
        if (side === 'older' ? index >= at : index <= at) return [];
        const sharesTopic = topics.some(({ pattern }) => pattern.test(other.plain));
        const [older, newer] = side === 'older' ? [other, own] : [own, other];
        const { points, conflicts } = this.#compare(older, newer, sharesTopic);
        const assumed = points > EVIDENCE.change ? ASSUMED_LIKENESS : 0;
        const score = points + (this.#likeness?.(id, other.fact.id) ?? assumed);
        return score >= ENOUGH[side]
          ? { fact: other.fact, score, conflicts, isSure: conflicts && score >= ENOUGH.sure }
          : [];
      })
      .sort((one, other) => other.score - one.score);
  }

  #compare(older: Statement, newer: Statement, sharesTopic: boolean): { points: number; conflicts: boolean } {
    const common = Math.max(4, this.#statements.length / 20);
    const shared = new Set(
      older.words.filter((word) => newer.words.includes(word) && (this.#uses.get(word) ?? 0) <= common),
    ).size;
    const isSameSubject = older.relative === newer.relative;
    const isSameTopic = isSameSubject && sharesTopic;
    const hasOtherFigure =
      shared > 0 && older.figures !== '' && newer.figures !== '' && older.figures !== newer.figures;
    const changes = (newer.tellsChange || hasOtherFigure) && (isSameSubject || shared > 0);
    return {
      points:
        EVIDENCE.topic * Number(isSameTopic) +
        EVIDENCE.word * Math.min(2, shared) +
        EVIDENCE.change * Number(changes),
      conflicts: isSameTopic || changes,
    };
  }
}
