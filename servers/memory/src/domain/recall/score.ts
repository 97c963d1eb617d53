import { wordsOf } from '../text/words.ts';
import type { Fact } from './fact.ts';
import type { Sample, WeightedTerm } from './gather.ts';
import { areAkin } from './question.ts';

// A fact is scored term by term. It earns BM25 for a word that it has, and a share for a word that only its
// context has. So the answer to "What did you adopt?" scores, and a passage that covers the whole question
// beats one that repeats a part of it.

const K1 = 1.2;
/** Lower than usual: among short facts, a longer one is more often informative than diluted. */
const B = 0.35;

const AKIN = 0.65;
const SYNONYM = 0.5;

/** The share that a neighbour passes on, by its distance. What came before sets the topic more than what follows. */
const FROM_BEFORE = [0.5, 0.36, 0.2, 0.14];
const FROM_AFTER = [0.38, 0.28, 0.15, 0.1];
const FROM_QUESTION = 0.8;
const FROM_NAME = 0.85;
const FROM_RELATION = 0.55;
const FROM_RELATED_FACTS = 0.45;
/** What context still adds to a word that the fact has itself. */
const CONFIRMATION = 0.2;
/** For the entity as a whole, the more of its facts have the word. */
const FROM_ENTITY = 0.25;

const PHRASE_BONUS = 0.3;
const SUBJECT_BOOST = 0.55;
const TIME_BOOST = 0.3;
/** Acknowledgements such as "Thanks, that's great!" sit next to everything and answer nothing. */
const BREVITY_PENALTY = 0.3;

/** One number for each term of the question. */
type PerTerm = number[];

export class Scorer {
  readonly #sample: Sample;
  readonly #asksWhen: boolean;
  readonly #meanLength: number;
  readonly #own = new Map<number, PerTerm>();
  readonly #next = new Map<number, number>();
  /** By entity: its terms summed over its facts, and what its name and relations pass to each fact. */
  readonly #sums = new Map<number, { facts: number; terms: PerTerm }>();
  readonly #inherited = new Map<number, PerTerm>();
  /** By entity: how much of its name the question holds. */
  readonly #named = new Map<number, number>();

  constructor(sample: Sample, asksWhen: boolean) {
    this.#sample = sample;
    this.#asksWhen = asksWhen;
    const facts = [...sample.facts.values()];
    this.#meanLength = Math.max(1, facts.reduce((sum, { words }) => sum + words.length, 0) / facts.length);
    for (const [id, before] of sample.previous) this.#next.set(before, id);
    for (const { id, entityId, words } of facts) {
      const own = this.matches(words, 1 - B + (B * words.length) / this.#meanLength);
      this.#own.set(id, own);
      const sum = this.#sums.get(entityId);
      const terms = own.map((strength, term) => strength + (sum?.terms[term] ?? 0));
      this.#sums.set(entityId, { facts: (sum?.facts ?? 0) + 1, terms });
    }
    this.#inherit();
  }

  /** How strongly the words hold each term: about 1 for once in a fact of ordinary length. */
  matches(words: string[], relativeLength = 1): PerTerm {
    return this.#sample.terms.map((term) => {
      const saturate = (times: number): number => (times * (K1 + 1)) / (times + K1 * relativeLength);
      const times = words.filter((word) => word === term.word).length;
      return times > 0 ? saturate(times) : saturate(1) * looseMatch(term, words);
    });
  }

  score(fact: Fact): number {
    const { terms } = this.#sample;
    const own = this.#own.get(fact.id) ?? [];
    const context = this.#context(fact);
    const inEntity = this.#sums.get(fact.entityId)?.terms ?? [];
    let score = this.#phrases(fact);
    for (const [term, { rarity }] of terms.entries()) {
      const [itself = 0, around = 0, overall = 0] = [own[term], context[term], inEntity[term]];
      const near = Math.max(itself, around) + CONFIRMATION * Math.min(itself, around);
      score += rarity * (near + (FROM_ENTITY * overall) / (overall + 1));
    }
    const isSubject = terms.some(({ word }) => word === fact.subject);
    const about = isSubject ? 1 : (this.#named.get(fact.entityId) ?? 0);
    const brevity = fact.isSpeech ? Math.max(0, 1 - fact.words.length / this.#meanLength) : 0;
    const timely = this.#asksWhen && fact.tellsTime ? 1 + TIME_BOOST : 1;
    return score * (1 + SUBJECT_BOOST * about) * (1 - BREVITY_PENALTY * brevity) * timely;
  }

  /** For each term, the strongest thing that the surroundings say, and a little of the others. */
  #context(fact: Fact): PerTerm {
    const context = [...(this.#inherited.get(fact.entityId) ?? [])];
    for (const [neighbour, share] of this.#neighbours(fact)) {
      for (const [term, strength] of (this.#own.get(neighbour.id) ?? []).entries()) {
        const [sofar, passed] = [context[term] ?? 0, share * Math.min(1, strength)];
        context[term] = Math.min(1, Math.max(sofar, passed) + CONFIRMATION * Math.min(sofar, passed));
      }
    }
    return context;
  }

  *#neighbours(fact: Fact): Iterable<[Fact, number]> {
    const { facts, previous } = this.#sample;
    const sides = [
      { step: -1, shares: FROM_BEFORE, chain: previous },
      { step: 1, shares: FROM_AFTER, chain: this.#next },
    ];
    for (const { step, shares, chain } of sides) {
      let inEntity: Fact | undefined = fact;
      for (const [gap, share] of shares.entries()) {
        inEntity = inEntity && facts.get(chain.get(inEntity.id) ?? 0);
        const inTime = facts.get(fact.id + step * (gap + 1));
        const isOtherSpeaker = fact.isSpeech && inTime?.isSpeech && inTime.entityId !== fact.entityId;
        for (const neighbour of [inEntity, isOtherSpeaker ? inTime : undefined]) {
          if (!neighbour) continue;
          const isAnswered = step < 0 && gap === 0 && neighbour.asks && neighbour.subject !== fact.subject;
          yield [neighbour, isAnswered ? FROM_QUESTION : share];
        }
      }
    }
  }

  #phrases({ words }: Fact): number {
    let bonus = 0;
    for (const [position, second] of this.#sample.terms.entries()) {
      const first = this.#sample.terms[position - 1];
      if (first && words.some((word, at) => word === first.word && words[at + 1] === second.word)) {
        bonus += PHRASE_BONUS * Math.min(first.rarity, second.rarity);
      }
    }
    return bonus;
  }

  #inherit(): void {
    const { entities, links, terms } = this.#sample;
    const pass = (id: number, strengths: PerTerm, share: number): void => {
      const sofar = this.#inherited.get(id);
      const passed = strengths.map((strength) => share * Math.min(1, strength));
      this.#inherited.set(
        id,
        passed.map((strength, term) => Math.max(strength, sofar?.[term] ?? 0)),
      );
    };
    for (const { id, name, entityType } of entities.values()) {
      const words = wordsOf(name);
      pass(id, this.matches([...words, ...wordsOf(entityType)]), FROM_NAME);
      const asked = words.filter((word) => terms.some((term) => term.word === word));
      // People are often called by their first name alone.
      const isFirstName = words.length <= 3 && asked.includes(words[0] ?? '') && !/\d/.test(name);
      this.#named.set(id, isFirstName ? 1 : asked.length / Math.max(1, words.length));
    }
    const passAcross = (from: number, to: number, relationType: string): void => {
      pass(to, this.matches(wordsOf(`${entities.get(from)?.name} ${relationType}`)), FROM_RELATION);
      const sum = this.#sums.get(from);
      // One fact among many says little about the entity's relatives.
      if (sum) pass(to, sum.terms, FROM_RELATED_FACTS / Math.sqrt(sum.facts));
    };
    for (const [id, ofEntity] of links) {
      for (const { otherId, relationType } of ofEntity) {
        if (otherId === null) continue;
        passAcross(id, otherId, relationType);
        passAcross(otherId, id, relationType);
      }
    }
  }
}

function looseMatch({ word, synonyms, rarity, looseRarity }: WeightedTerm, words: string[]): number {
  if (words.some((other) => areAkin(word, other))) return (AKIN * looseRarity) / rarity;
  return words.some((other) => synonyms.includes(other)) ? (SYNONYM * looseRarity) / rarity : 0;
}
