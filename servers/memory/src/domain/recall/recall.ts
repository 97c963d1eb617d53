import { bareRelation, isoTime, type Relation } from '../model.ts';
import type { Reader } from '../store.ts';
import { wordsOf } from '../text/words.ts';
import { gather, type Sample } from './gather.ts';
import { parseQuestion } from './question.ts';
import { Scorer } from './score.ts';

const MAX_RELATIONS = 10;

/** The facts most likely to answer a question, best first, and the relations that it seems to ask about. */
export async function recallFacts(graph: Reader, text: string, limit: number) {
  const question = parseQuestion(text);
  const sample = await gather(graph, question.terms, limit);
  const scorer = new Scorer(sample, question);
  const scored = [];
  for (const fact of sample.facts.values()) {
    scored.push({ fact, score: scorer.score(fact) });
    await graph.pace();
  }
  const facts = scored
    .filter(({ score }) => score > 0)
    .sort((one, other) => other.score - one.score || other.fact.id - one.fact.id)
    .slice(0, limit)
    .map(({ fact, score }) => ({
      entityName: sample.entities.get(fact.entityId)?.name ?? '',
      observation: fact.text,
      score: Number(score.toPrecision(3)),
      createdAt: isoTime(fact.createdAt),
      updatedAt: fact.updatedAt === fact.createdAt ? undefined : isoTime(fact.updatedAt),
    }));
  return { facts, relations: askedRelations(sample, scorer) };
}

/** "Where does Maya work?" is answered by a relation: one whose type matches and an end too, or both ends. */
function askedRelations({ links, terms }: Sample, scorer: Scorer): Relation[] {
  const weigh = (text: string): number =>
    scorer
      .matches(wordsOf(text))
      .reduce((sum, strength, term) => sum + strength * (terms[term]?.rarity ?? 0), 0);
  const distinct = new Map([...links.values()].flat().map((link) => [link.id, link]));
  return [...distinct.values()]
    .map((link) => ({ link, parts: [link.from, link.relationType, link.to].map(weigh).filter(Boolean) }))
    .filter(({ parts }) => parts.length >= Math.min(2, terms.length))
    .map(({ link, parts }) => ({ link, score: parts.reduce((sum, part) => sum + part, 0) }))
    .sort((one, other) => other.score - one.score)
    .slice(0, MAX_RELATIONS)
    .map(({ link }) => bareRelation(link));
}
