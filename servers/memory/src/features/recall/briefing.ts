import { type Budget, excerpt } from '@plumbline-mcp/kit';
import { collect } from '../../domain/collect.ts';
import type { StoredEntity, StoredObservation } from '../../domain/model.ts';
import type { Reader } from '../../domain/store.ts';
import { describeCounts, quote, sentences } from '../../domain/wording.ts';
import { byAge, Succession, topicsOf } from './succession.ts';
import { isVital, LASTING, PASSING, VITAL_WORDS } from './topics.ts';

const RECENT_FACTS = 300;
const RECENT_CHANGES = 50;
const MAX_RELATIONS = 8;
const MAX_FACT_LENGTH = 240;

const HOW_TO_MARK = 'add the observation "Is the user" to their entity';

/** Lower for a fact that stays true for longer, or matters more. */
function transienceOf({ text }: StoredObservation): number {
  const start = text.slice(0, MAX_FACT_LENGTH);
  if (isVital(start)) return 0;
  if (topicsOf(start).length > 0) return 1;
  if (PASSING.test(start)) return 3;
  return LASTING.test(start) ? 1 : 2;
}

/** The facts to open a chat with, lasting ones first. The user's take every other place, and other entities share the rest. */
export async function briefingFacts(
  graph: Reader,
  user: StoredEntity | undefined,
): Promise<StoredObservation[]> {
  const ids = [
    ...(user ? await graph.observationIds({ entityId: user.id }, RECENT_FACTS) : []),
    ...(await graph.observationIds({}, RECENT_FACTS)),
    ...(await graph.withWords('observations', { words: VITAL_WORDS }, RECENT_FACTS)),
    ...(await graph.replaced(RECENT_CHANGES)).map(({ rowId }) => rowId),
  ];
  const facts = await graph.observationsById([...new Set(ids)]);
  const transience = new Map(facts.map((fact) => [fact, transienceOf(fact)]));
  facts.sort((one, other) => (transience.get(one) ?? 0) - (transience.get(other) ?? 0) || byAge(other, one));
  const taken = new Map<number, number>();
  const inTurns = facts.map((fact) => {
    const turn = taken.get(fact.entityId) ?? 0;
    taken.set(fact.entityId, turn + 1);
    return { fact, turn };
  });
  const others = inTurns
    .filter(({ fact }) => fact.entityId !== user?.id)
    .sort((one, other) => one.turn - other.turn);
  return [
    ...inTurns.filter(({ fact }) => fact.entityId === user?.id),
    ...others.map(({ fact }, turn) => ({ fact, turn })),
  ]
    .sort((one, other) => one.turn - other.turn)
    .map(({ fact }) => fact);
}

/** A line for each entity, with as many facts as fit. */
export async function briefingText(
  graph: Reader,
  user: (StoredEntity & { isGuess?: true }) | undefined,
  budget: Budget,
): Promise<string> {
  const totals = await graph.totals();
  if (totals.entities === 0) return 'The memory is empty.';
  const opening = sentences(
    `Memory holds ${describeCounts(totals)}; recall finds more.`,
    !user && `The user was not found among them: ask who they are, and ${HOW_TO_MARK}.`,
    user?.isGuess && `${quote(user.name)} seems to be the user. If it is someone else, ${HOW_TO_MARK}.`,
  ) as string;
  const lines = new Map<number, string>();
  let room = budget.limit - budget.sizeOf(opening);
  const add = (key: number, head: string, text: string): void => {
    const addition = `${lines.has(key) ? '; ' : `\n${head}: `}${excerpt(text.replaceAll(/\s+/g, ' '), MAX_FACT_LENGTH)}`;
    if (budget.sizeOf(addition) > room) return;
    room -= budget.sizeOf(addition);
    lines.set(key, (lines.get(key) ?? '') + addition);
  };
  const links = user ? await collect(graph.links(user.name), MAX_RELATIONS) : [];
  const facts = await briefingFacts(graph, user);
  const successions = new Map<number, Succession>();
  for (const { id, entityId, text } of facts) {
    const entity = await graph.entity(entityId);
    if (!entity) continue;
    const succession =
      successions.get(entityId) ??
      new Succession(
        entity.name,
        facts.filter((fact) => fact.entityId === entityId),
      );
    successions.set(entityId, succession);
    const isDoubted = text.length < room && succession.rivalsOf(id, 'newer').some(({ isSure }) => isSure);
    add(
      entityId,
      `${excerpt(entity.name)} (${excerpt(entity.entityType)})`,
      isDoubted ? `(possibly outdated) ${text}` : text,
    );
    const link = links.shift();
    if (link) add(0, 'Relations', `${link.from} ${link.relationType} ${link.to}`);
  }
  return excerpt(opening + [...lines.values()].join(''), budget.limit);
}
