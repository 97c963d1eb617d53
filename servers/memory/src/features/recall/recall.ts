// Recall in four steps: parse the question (question.ts), gather a bounded sample of candidates (gather.ts), score
// them by words (score.ts), and add their similarity in meaning where there are embeddings. Last, what is
// current goes before what it may outdate (current.ts).
import { requireEntity } from '../../domain/finding/near.ts';
import { MAX_WORD_MATCHES } from '../../domain/limits.ts';
import { bareRelation, isoTime, type Link } from '../../domain/model.ts';
import type { FactFilter, Reader } from '../../domain/store.ts';
import { wordsOf } from '../../domain/text/words.ts';
import { briefingFacts } from './briefing.ts';
import { currentFirst, currentLinksFirst, type Hit, type LikenessOf } from './current.ts';
import { type Fact, toFact } from './fact.ts';
import { gather, type Sample } from './gather.ts';
import { overviewAskedBy } from './intent.ts';
import { pastFacts } from './past.ts';
import { parseQuestion } from './question.ts';
import { Scorer } from './score.ts';
import { findUser } from './user.ts';
import {
  MENTION,
  MIN_SIMILARITY,
  PAST,
  STRONG_SIMILARITY,
  WORDS_IN_LISTS,
  WORDS_IN_TALK,
} from './weights.ts';

const MAX_RELATIONS = 10;
const NEAREST = 100;
const MAX_FILTERED = 10 * MAX_WORD_MATCHES;
/** A match is weak unless some fact holds this share of what is asked. */
const STRONG_COVERAGE = 0.25;
/** What a fact of the user, or of the entity filtered for, scores for that alone. */
const OWNER_SCORE = 0.2;

export interface RecallRequest extends Omit<FactFilter, 'entityId'> {
  query: string;
  keywords?: string[] | undefined;
  entityName?: string | undefined;
  limit: number;
}

/** How near facts are to the question in meaning, as cosines. */
export interface Meaning {
  nearest(limit: number, among: Set<number> | undefined): Promise<number[]>;
  similarities(ids: number[]): Promise<Map<number, number>>;
  likenessOf: LikenessOf;
}

/** The facts most likely to answer a question, best first, and the relations that it seems to ask about. */
export async function recallFacts(graph: Reader, request: RecallRequest, meaning?: Meaning) {
  const { query, entityName, entityType, limit } = request;
  const overview = overviewAskedBy(query);
  const entityId = entityName === undefined ? undefined : (await requireEntity(graph, entityName)).id;
  const filter = {
    entityId,
    entityType,
    since: request.since ?? overview?.since,
    until: request.until ?? overview?.until,
  };
  const isFiltered = Object.values(filter).some((value) => value !== undefined);
  const allowed = isFiltered ? await graph.observationIds(filter, MAX_FILTERED) : undefined;
  if (overview || (allowed && wordsOf([query, ...(request.keywords ?? [])].join(' ')).length === 0)) {
    const facts = allowed
      ? (await graph.observationsById(allowed.slice(0, limit))).sort((one, other) => other.id - one.id)
      : await briefingFacts(graph, await findUser(graph));
    const hits = facts.slice(0, limit).map((fact) => ({ fact, score: 1 }));
    return { facts: await describe(graph, hits), relations: [], isWeak: false };
  }
  const { hits, ...rest } = await rank(
    graph,
    request,
    { ...filter, allowed: allowed && new Set(allowed) },
    meaning,
  );
  return { facts: await describe(graph, hits), ...rest };
}

async function rank(
  graph: Reader,
  { query, keywords, limit }: RecallRequest,
  filter: FactFilter & { allowed: Set<number> | undefined },
  meaning: Meaning | undefined,
) {
  const { allowed, since = 0, until = Infinity } = filter;
  const question = await parseQuestion(query, keywords);
  const entityId = filter.entityId ?? (question.isFirstPerson ? (await findUser(graph))?.id : undefined);
  const replaced = await pastFacts(graph);
  const starts = question.terms.flatMap(({ word, stem, synonyms }) => [stem ?? word, ...synonyms]);
  const hasTerm = (text: string): boolean =>
    wordsOf(text).some((word) => starts.some((start) => word.startsWith(start)));
  const matchingPast = replaced.filter(({ text }) => hasTerm(text));
  const factIds = [
    ...((await meaning?.nearest(Math.max(NEAREST, limit), allowed)) ?? []),
    ...matchingPast.map(({ rowId }) => rowId),
  ];
  const sample = await gather(graph, question.terms, limit, { allowed, factIds, entityId });
  const scorer = new Scorer(sample, question);

  const byWords = new Map<number, number>();
  for (const fact of sample.facts.values()) {
    if (!allowed || allowed.has(fact.id))
      byWords.set(fact.id, scorer.score(fact) + (fact.entityId === entityId ? OWNER_SCORE : 0));
    await graph.pace();
  }
  // A replaced fact leads to the current one, and ranks below it.
  const past: Hit[] = [];
  for (const row of replaced) {
    const fact = sample.facts.get(row.rowId);
    const current = byWords.get(row.rowId);
    if (
      !fact ||
      current === undefined ||
      fact.text === row.text ||
      row.replacedAt < since ||
      row.createdAt >= until
    )
      continue;
    const score = scorer.scoreInPlaceOf(fact, toFact({ ...fact, text: row.text }));
    byWords.set(fact.id, Math.max(current, score));
    past.push({ fact, score: PAST * (score / Math.max(current, score) || 0), past: row });
  }

  const similarities = await meaning?.similarities([...byWords.keys()]);
  const top = Math.max(Number.MIN_VALUE, ...byWords.values());
  const scoreOf = (fact: Fact): number => {
    const words = byWords.get(fact.id) ?? 0;
    if (!similarities || !byWords.has(fact.id)) return words;
    const similarity = similarities.get(fact.id) ?? 0;
    if (words === 0 && similarity < MIN_SIMILARITY) return 0;
    return Math.max(0, similarity) + ((scorer.isTalk(fact) ? WORDS_IN_TALK : WORDS_IN_LISTS) * words) / top;
  };
  const scores = new Map(
    [...sample.facts.values()].map((fact) => [
      fact.id,
      scoreOf(fact) * (scorer.isAboutAnother(fact) ? MENTION ** 2 : 1),
    ]),
  );
  const hits: Hit[] = [
    ...[...sample.facts.values()].map((fact) => ({ fact, score: scores.get(fact.id) ?? 0 })),
    ...past.map((hit) => ({ ...hit, score: hit.score * (scores.get(hit.fact.id) ?? 0) })),
  ];
  const ranked = hits
    .filter(({ score }) => score > 0)
    .sort((one, other) => other.score - one.score || other.fact.id - one.fact.id)
    .slice(0, limit);
  // "Where did she use to live?" asks for the older fact.
  const options = { allowed, likenessOf: meaning?.likenessOf, lifts: !question.asksBefore };
  const best = (await currentFirst(graph, ranked, options)).slice(0, limit);

  const relations = askedRelations(sample, scorer).filter(
    ({ from, to }) =>
      !allowed ||
      best.some(({ fact }) => [from, to].includes(sample.entities.get(fact.entityId)?.name ?? '')),
  );
  const enough = STRONG_COVERAGE / (1 + (keywords?.length ?? 0));
  const covers = (text: string): boolean => (scorer.coverage(wordsOf(text)) ?? 1) >= enough;
  const isStrong = ({ fact, past: row }: Hit): boolean =>
    (similarities?.get(fact.id) ?? 0) >= STRONG_SIMILARITY || covers((row ?? fact).text);
  const isWeak =
    best.length > 0 && !ranked.some(isStrong) && !relations.some(({ relationType }) => covers(relationType));
  return { hits: best, relations, isWeak };
}

async function describe(graph: Reader, hits: Hit[]) {
  const facts = [];
  for (const { fact, score, past, isDoubted } of hits) {
    facts.push({
      entityName: (await graph.entity(fact.entityId))?.name ?? '',
      observation: (past ?? fact).text,
      score: Number(score.toPrecision(3)),
      createdAt: isoTime((past ?? fact).createdAt),
      updatedAt: past || fact.updatedAt === fact.createdAt ? undefined : isoTime(fact.updatedAt),
      ...(isDoubted && { possiblyOutdated: true }),
      ...(past && { past: true, replacedAt: isoTime(past.replacedAt) }),
    });
  }
  return facts;
}

/** "Where does Maya work?" is answered by a relation: one whose type matches and an end too, or both ends. */
function askedRelations({ links, terms }: Sample, scorer: Scorer) {
  const weigh = (text: string): number =>
    scorer
      .matches(wordsOf(text))
      .reduce((sum, strength, term) => sum + strength * (terms[term]?.rarity ?? 0), 0);
  const distinct = new Map([...links.values()].flat().map((link) => [link.id, link]));
  const asked: Link[] = [...distinct.values()]
    .map((link) => ({ link, parts: [link.from, link.relationType, link.to].map(weigh).filter(Boolean) }))
    .filter(({ parts }) => parts.length >= Math.min(2, terms.length))
    .map(({ link, parts }) => ({ link, score: parts.reduce((sum, part) => sum + part, 0) }))
    .sort((one, other) => other.score - one.score)
    .map(({ link }) => link);
  return currentLinksFirst(asked.slice(0, MAX_RELATIONS), [...distinct.values()])
    .slice(0, MAX_RELATIONS)
    .map((link) => ({
      ...bareRelation(link),
      createdAt: isoTime(link.createdAt),
      ...(link.isDoubted && { possiblyOutdated: true }),
    }));
}
