import { wordsOf } from '../../domain/text/words.ts';
import type { Fact } from './fact.ts';
import type { Sample, WeightedTerm } from './gather.ts';
import { listPriorOf, priorOf } from './prior.ts';
import { areAkin, type Question } from './question.ts';
import {
  AKIN,
  B,
  CONFIRMATION,
  FRAMING_WEIGHT,
  FROM_AFTER,
  FROM_BEFORE,
  FROM_NAME,
  FROM_PASSAGE,
  FROM_QUESTION,
  FROM_RELATED_FACTS,
  FROM_RELATION,
  IN_A_LIST,
  K1,
  MENTION,
  PHRASE_BONUS,
  SAME_STEM,
  SENIORITY_BOOST,
  SYNONYM,
} from './weights.ts';

// A fact is scored term by term. It earns BM25 for a word that it has, and a share for a word that only its
// context has. So the answer to "What did you adopt?" scores, and a passage that covers the whole question
// beats one that repeats a part of it.

/** One number for each term of the question. */
type PerTerm = number[];

export class Scorer {
  readonly #sample: Sample;
  readonly #question: Question;
  readonly #meanLength: number;
  readonly #own = new Map<number, PerTerm>();
  readonly #next = new Map<number, number>();
  /** By entity and by day: the terms summed over its facts. */
  readonly #sums = new Map<number | string, { facts: number; terms: PerTerm }>();
  /** By entity: what its name and relations pass to each of its facts. */
  readonly #inherited = new Map<number, PerTerm>();

  /** By entity: the terms that its name holds. */
  readonly #named = new Map<number, PerTerm>();
  /** The facts that are turns of a conversation, and so say something about their neighbours. */
  readonly #talk: Set<number>;
  /** By entity: the ids of its facts, oldest first. */
  readonly #byAge = new Map<number, number[]>();
  /** For each term, whether it is in the name of an entity that holds a list of facts. */
  readonly #isName: boolean[];

  constructor(sample: Sample, question: Question) {
    this.#sample = sample;
    this.#question = question;
    const facts = [...sample.facts.values()];
    this.#meanLength = Math.max(1, facts.reduce((sum, { length }) => sum + length, 0) / facts.length);
    for (const [id, before] of sample.previous) this.#next.set(before, id);
    for (const { id, entityId, day, words, length } of facts) {
      const own = this.matches(words, 1 - B + (B * length) / this.#meanLength);
      this.#own.set(id, own);
      for (const group of day ? [entityId, day] : [entityId]) {
        const sum = this.#sums.get(group);
        const terms = own.map((strength, term) => strength + (sum?.terms[term] ?? 0));
        this.#sums.set(group, { facts: (sum?.facts ?? 0) + 1, terms });
      }
    }
    this.#inherit();
    this.#talk = talkAmong(facts);
    for (const { id, entityId } of facts.toSorted(
      (one, other) => one.updatedAt - other.updatedAt || one.id - other.id,
    )) {
      if (!this.#talk.has(id)) this.#byAge.get(entityId)?.push(id) ?? this.#byAge.set(entityId, [id]);
    }
    const names = [...this.#byAge.keys()].map((id) => this.#named.get(id) ?? []);
    this.#isName = sample.terms.map((_, term) => names.some((name) => (name[term] ?? 0) >= 1));
  }

  isTalk({ id }: Fact): boolean {
    return this.#talk.has(id);
  }

  /** Whether the question names an entity, and this fact of a list neither is its own, mentions it, nor is related to it. */
  isAboutAnother(fact: Fact): boolean {
    if (this.isTalk(fact) || !this.#isName.includes(true)) return false;
    const held = [this.#own.get(fact.id), this.#inherited.get(fact.entityId)];
    return !this.#isName.some((isName, term) => isName && held.some((strengths) => strengths?.[term]));
  }

  /** The share of the question, names aside, that the words hold. Undefined if it asks for nothing but names. */
  coverage(words: string[]): number | undefined {
    const own = this.matches(words);
    let [held, all] = [0, 0];
    for (const [term, { weight }] of this.#sample.terms.entries()) {
      if (this.#isName[term] || weight <= FRAMING_WEIGHT) continue;
      all += weight;
      held += weight * Math.min(1, own[term] ?? 0);
    }
    return all > 0 ? held / all : undefined;
  }

  /** The score of a text that the sample lacks, as if it stood in the place of `fact`. */
  scoreInPlaceOf(fact: Fact, other: Fact): number {
    return this.#scoreInList({ ...other, id: fact.id, entityId: fact.entityId }, this.matches(other.words));
  }

  /** A name counts in full for its entity's own facts, and for less where it is only mentioned. */
  #scoreInList(fact: Fact, own: PerTerm): number {
    const [named = [], context] = [this.#named.get(fact.entityId), this.#context(fact)];
    let score = this.#phrases(fact, this.#isName);
    for (const [term, { rarity }] of this.#sample.terms.entries()) {
      const strength = Math.max(own[term] ?? 0, context[term] ?? 0);
      score +=
        rarity *
        (this.#isName[term] ? Math.max(named[term] ?? 0, MENTION * Math.min(1, strength)) : strength);
    }
    const ages = this.#byAge.get(fact.entityId) ?? [];
    const position = ages.indexOf(fact.id) / Math.max(1, ages.length);
    const recency = this.#question.asksNow ? position : 0;
    const hasWords = own.some((strength, term) => strength > 0 && !this.#isName[term]);
    if (!hasWords) score *= 1 + SENIORITY_BOOST * (1 - position);
    const name = this.#sample.entities.get(fact.entityId)?.name ?? '';
    return score * listPriorOf(fact, name, this.#question, recency);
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
    if (!this.isTalk(fact)) return this.#scoreInList(fact, own);
    const context = this.#context(fact);
    const inPassage = this.#sums.get(fact.day ?? fact.entityId)?.terms ?? [];
    let score = this.#phrases(fact);
    for (const [term, { rarity }] of terms.entries()) {
      const [itself = 0, around = 0, overall = 0] = [own[term], context[term], inPassage[term]];
      const near = Math.max(itself, around) + CONFIRMATION * Math.min(itself, around);
      score += rarity * (near + (FROM_PASSAGE * overall) / (overall + 1));
    }
    const name = this.#sample.entities.get(fact.entityId)?.name ?? '';
    return score * priorOf(fact, name, this.#question, this.#meanLength);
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
          const isAnswered =
            step < 0 && gap === 0 && neighbour.asking > 0 && neighbour.subject !== fact.subject;
          const isList = !this.isTalk(fact) && !this.isTalk(neighbour);
          yield [neighbour, isList ? share * IN_A_LIST : isAnswered ? FROM_QUESTION : share];
        }
      }
    }
  }

  #phrases({ words }: Fact, skipped: boolean[] = []): number {
    let bonus = 0;
    for (const [position, second] of this.#sample.terms.entries()) {
      const first = this.#sample.terms[position - 1];
      if (
        first &&
        !skipped[position] &&
        words.some((word, at) => word === first.word && words[at + 1] === second.word)
      ) {
        bonus += PHRASE_BONUS * Math.min(first.rarity, second.rarity);
      }
    }
    return bonus;
  }

  #inherit(): void {
    const { entities, links } = this.#sample;
    const pass = (id: number, strengths: PerTerm, share: number): void => {
      const sofar = this.#inherited.get(id);
      const passed = strengths.map((strength) => share * Math.min(1, strength));
      this.#inherited.set(
        id,
        passed.map((strength, term) => Math.max(strength, sofar?.[term] ?? 0)),
      );
    };
    for (const { id, name, entityType } of entities.values()) {
      this.#named.set(id, this.matches(wordsOf(name)));
      pass(id, this.matches(wordsOf(`${name} ${entityType}`)), FROM_NAME);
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

/** A label such as "Diet:" stands once or twice, and a speaker again and again. Without labels, the tone tells. */
function talkAmong(facts: Fact[]): Set<number> {
  const turns = new Map<string | undefined, number>();
  const chatty = new Map<number, number>();
  for (const { isSpeech, isChatty, subject, entityId } of facts) {
    if (isSpeech) turns.set(subject, (turns.get(subject) ?? 0) + 1);
    chatty.set(entityId, (chatty.get(entityId) ?? 0) + (isChatty ? 1 : -1));
  }
  const isTalk = ({ isSpeech, isChatty, day, subject, entityId }: Fact): boolean =>
    (isSpeech && (isChatty || day !== undefined || (turns.get(subject) ?? 0) > 2)) ||
    (chatty.get(entityId) ?? 0) > 1;
  return new Set(facts.filter(isTalk).map(({ id }) => id));
}

const MAX_ENDING_LENGTH = 5;

function looseMatch(
  { word, stem, part, synonyms, rarity, looseRarity }: WeightedTerm,
  words: string[],
): number {
  if (
    stem &&
    words.some((other) => other.startsWith(stem) && other.length <= stem.length + MAX_ENDING_LENGTH)
  ) {
    return (SAME_STEM * looseRarity) / rarity;
  }
  if (part && words.some((other) => other.includes(part))) return ((stem ? AKIN : 1) * looseRarity) / rarity;
  if (words.some((other) => areAkin(word, other))) return (AKIN * looseRarity) / rarity;
  return words.some((other) => synonyms.includes(other)) ? (SYNONYM * looseRarity) / rarity : 0;
}
