import { collect } from '../../domain/collect.ts';
import { MAX_WORD_MATCHES } from '../../domain/limits.ts';
import type { Link, StoredEntity, StoredObservation } from '../../domain/model.ts';
import type { Reader } from '../../domain/store.ts';
import { type Fact, toFact } from './fact.ts';
import { familyOf, type Term } from './question.ts';

// Recall scores a bounded sample of the graph, whatever its size: the best matches, and what surrounds them.
const SEEDS = 150;
const COMMON = 5000;
/** A part too short for the trigram index is looked for only in a graph with at most this many facts. */
const SCANNED_FACTS = 20_000;
const NAMED_ENTITIES = 10;
const FACTS_OF_NAMED = 100;
const HUBS = 20;
const LINKS_OF_HUB = 30;
const FACTS_OF_RELATED = 12;

/** How many observations on each side of a match count as its context. */
const REACH = 4;

export interface WeightedTerm extends Term {
  /** BM25's inverse document frequency, times the term's weight. */
  rarity: number;
  /** The same for the word together with its synonyms and family. */
  looseRarity: number;
}

export interface Sample {
  terms: WeightedTerm[];
  facts: Map<number, Fact>;
  entities: Map<number, StoredEntity>;
  /** For a fact, the id of the one before it in its entity. */
  previous: Map<number, number>;
  /** The relations of the most promising entities. */
  links: Map<number, Link[]>;
}

export interface Leads {
  /** The only facts that may be results. */
  allowed: Set<number> | undefined;
  /** Facts to score whatever their words. */
  factIds: number[];
  /** An entity that the question means without naming it. */
  entityId: number | undefined;
}

export async function gather(graph: Reader, question: Term[], wanted: number, leads: Leads): Promise<Sample> {
  const { terms, factScores, entityScores } = await lookUp(graph, question, leads.allowed);
  const sample: Sample = {
    terms,
    facts: new Map(),
    entities: new Map(),
    previous: new Map(),
    links: new Map(),
  };
  const add = async (run: StoredObservation[], isConsecutive = true): Promise<void> => {
    for (const [position, observation] of run.entries()) {
      if (!sample.facts.has(observation.id)) sample.facts.set(observation.id, toFact(observation));
      const before = run[position - 1];
      if (before && isConsecutive) sample.previous.set(observation.id, before.id);
    }
    await graph.pace();
  };
  const addEntity = async (id: number): Promise<StoredEntity | undefined> => {
    const entity = sample.entities.get(id) ?? (await graph.entity(id));
    if (entity) sample.entities.set(id, entity);
    return entity;
  };

  const seeds = best(factScores, Math.max(SEEDS, wanted));
  for (const id of seeds) await add(await graph.around(id, REACH));
  // The turns of a conversation may be filed under each speaker, and are then neighbours only in time.
  const spoken = seeds.filter((id) => sample.facts.get(id)?.isSpeech);
  await add(await graph.observationsById(spoken.flatMap((id) => [id - 2, id - 1, id + 1, id + 2])), false);

  await add(await graph.observationsById(leads.factIds), false);

  const named = [...(leads.entityId ? [leads.entityId] : []), ...best(entityScores, NAMED_ENTITIES)];
  for (const id of named) await add(await collect(graph.observations(id), FACTS_OF_NAMED));

  const owners = seeds.flatMap((id) => sample.facts.get(id)?.entityId ?? []);
  for (const id of [...new Set([...named, ...owners])].slice(0, HUBS)) {
    const hub = await addEntity(id);
    const links = hub ? await collect(graph.links(hub.name), LINKS_OF_HUB) : [];
    sample.links.set(id, links);
    for (const { otherId } of links) {
      if (otherId === null || sample.entities.has(otherId)) continue;
      await addEntity(otherId);
      await add(await collect(graph.observations(otherId), FACTS_OF_RELATED));
    }
  }
  for (const { entityId } of sample.facts.values()) await addEntity(entityId);
  return sample;
}

/** Weighs each term, and gives each matching row a rough score: the rarity of the terms that it has. */
async function lookUp(graph: Reader, question: Term[], allowed: Set<number> | undefined) {
  const totals = await graph.totals();
  const rarityOf = (facts: number): number => {
    const having = Math.min(facts, totals.observations);
    return Math.log(1 + (totals.observations - having + 0.5) / (having + 0.5));
  };
  const terms: WeightedTerm[] = [];
  const [inFacts, inNames]: [Matches[], Matches[]] = [[], []];
  for (const term of question) {
    const { word, synonyms, weight } = term;
    const exact = await graph.withWords('observations', { words: [word] }, MAX_WORD_MATCHES);
    const loosely = { words: [word, ...synonyms], prefix: term.stem ?? familyOf(word) };
    const isLoose = synonyms.length > 0 || loosely.prefix !== undefined;
    const alike = isLoose ? await graph.withWords('observations', loosely, MAX_WORD_MATCHES) : exact;
    const isFindable = term.part && (term.part.length >= 3 || totals.observations <= SCANNED_FACTS);
    const loose =
      term.part && isFindable ? [...new Set([...alike, ...(await holding(graph, term.part))])] : alike;
    const names = await graph.withWords('entities', { words: [word] }, MAX_WORD_MATCHES);
    // A word in an entity's name is as good as in each of its facts.
    const throughNames = (names.length * totals.observations) / Math.max(1, totals.entities);
    const rarity =
      weight * rarityOf(Math.max(term.part === word ? loose.length : exact.length, throughNames));
    const looseRarity = weight * rarityOf(Math.max(loose.length, throughNames));
    terms.push({ ...term, rarity, looseRarity });
    inFacts.push({ ids: loose, points: looseRarity / 2 }, { ids: exact, points: rarity - looseRarity / 2 });
    inNames.push({ ids: names, points: rarity });
  }
  const permitted = allowed
    ? inFacts.map(({ ids, points }) => ({ ids: ids.filter((id) => allowed.has(id)), points }))
    : inFacts;
  return { terms, factScores: sum(permitted), entityScores: sum(inNames) };
}

async function holding(graph: Reader, part: string): Promise<number[]> {
  const ids: number[] = [];
  for await (const texts of graph.textsLike('observations', part)) {
    for (const { id, text } of texts) if (text.toLowerCase().includes(part)) ids.push(id);
    if (ids.length >= COMMON) break;
  }
  return ids;
}

interface Matches {
  ids: number[];
  points: number;
}

/** A common word only adds to the rows that rarer ones found, if those are enough to choose from. */
function sum(lists: Matches[]): Map<number, number> {
  const scores = new Map<number, number>();
  for (const { ids, points } of lists.toSorted((one, other) => one.ids.length - other.ids.length)) {
    const bringsRows = ids.length < COMMON || scores.size < COMMON;
    for (const id of ids) {
      const score = scores.get(id);
      if (bringsRows || score !== undefined) scores.set(id, (score ?? 0) + points);
    }
  }
  return scores;
}

/** The ids with the highest scores. Among equals, the newest. */
function best(scores: Map<number, number>, limit: number): number[] {
  const lowest = Float64Array.from(scores.values()).sort().at(-limit) ?? 0;
  const kept: [id: number, score: number][] = [];
  let ties = 0;
  for (const entry of scores)
    if (entry[1] > lowest || (entry[1] === lowest && ties++ < limit)) kept.push(entry);
  kept.sort(([oneId, one], [otherId, other]) => other - one || otherId - oneId);
  return kept.slice(0, limit).map(([id]) => id);
}
