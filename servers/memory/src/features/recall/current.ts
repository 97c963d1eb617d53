import type { Link, StoredObservation } from '../../domain/model.ts';
import type { Reader, Replaced } from '../../domain/store.ts';
import { comparedFacts, type Likeness, Succession, topicsOf } from './succession.ts';

/** Only this many of the best hits bring their successors along. */
const FOLLOWED_HITS = 10;
/** A hit among this many first, and a newer one among twice as many, answer the same question. */
const NEAR_PLACES = 3;

export interface Hit {
  fact: StoredObservation;
  score: number;
  past?: Replaced;
  isDoubted?: boolean;
}

export type LikenessOf = (ids: number[]) => Promise<Likeness | undefined>;

/** Puts before each hit the newer facts that may outdate it, newest first, and marks it. */
export async function currentFirst(
  graph: Reader,
  hits: Hit[],
  {
    allowed,
    likenessOf,
    lifts,
  }: { allowed: Set<number> | undefined; likenessOf: LikenessOf | undefined; lifts: boolean },
): Promise<Hit[]> {
  const followed = hits.slice(0, FOLLOWED_HITS).map(({ fact }) => fact);
  const compared = new Map<number, StoredObservation[]>();
  for (const entityId of new Set(followed.map((fact) => fact.entityId)))
    compared.set(
      entityId,
      await comparedFacts(
        graph,
        entityId,
        hits.map(({ fact }) => fact),
      ),
    );
  const likeness = await likenessOf?.([...compared.values()].flat().map(({ id }) => id));
  const successions = new Map<number, Succession>();
  for (const [id, facts] of compared) {
    successions.set(id, new Succession((await graph.entity(id))?.name ?? '', facts, likeness));
    await graph.pace();
  }
  const places = new Map(hits.flatMap(({ fact, past }, place) => (past ? [] : [[fact.id, place]])));

  /** The hit, after each newer fact that follows from it. */
  function withSuccessors(hit: Hit, place: number, depth = 0): Hit[] {
    const rivals =
      hit.past || depth === FOLLOWED_HITS
        ? []
        : successions.get(hit.fact.entityId)?.rivalsOf(hit.fact.id, 'newer');
    const isNear = ({ id }: StoredObservation) =>
      place < NEAR_PLACES && (places.get(id) ?? Infinity) <= 2 * NEAR_PLACES;
    const rival = rivals?.find(({ isSure }) => isSure) ?? rivals?.find(({ fact }) => isNear(fact));
    if (!rival) return [hit];
    const newer =
      lifts && place < FOLLOWED_HITS ? withSuccessors({ ...hit, fact: rival.fact }, place, depth + 1) : [];
    return [...newer, { ...hit, isDoubted: rival.conflicts }];
  }

  const ordered = new Map<number | Replaced, Hit>();
  for (const [place, hit] of hits.entries()) {
    for (const each of withSuccessors(hit, place)) {
      const key = each.past ?? each.fact.id;
      if (!ordered.has(key) && (!allowed || allowed.has(each.fact.id))) ordered.set(key, each);
    }
    await graph.pace();
  }
  return [...ordered.values()];
}

/** The same for relations: one to a home or an employer may be outdated by a newer one of its kind. */
export function currentLinksFirst(links: Link[], all: Link[]): (Link & { isDoubted: boolean })[] {
  const kindOf = ({ relationType }: Link) => topicsOf(relationType)[0];
  const ordered = links.flatMap((link) => {
    const rivals = kindOf(link)
      ? all.filter((other) => other.from === link.from && kindOf(other) === kindOf(link))
      : [link];
    rivals.sort((one, other) => other.createdAt - one.createdAt);
    return rivals.map(
      (rival) => [rival.id, { ...rival, isDoubted: rival.createdAt !== rivals[0]?.createdAt }] as const,
    );
  });
  return [...new Map(ordered).values()];
}
