import { type Budget, excerpt } from '@plumbline-mcp/kit';
import { collect } from '../../domain/collect.ts';
import type { StoredEntity, StoredObservation } from '../../domain/model.ts';
import type { Reader } from '../../domain/store.ts';
import { looseName } from '../../domain/text/words.ts';
import { describeCounts } from '../../domain/wording.ts';

const USER_NAMES = [
  'me',
  'user',
  'default user',
  'the user',
  'myself',
  'ich',
  'benutzer',
  'yo',
  'usuario',
  '我',
  '用户',
];
const RECENT_FACTS = 300;
const RECENT_CHANGES = 50;
const MAX_RELATIONS = 8;
const MAX_FACT_LENGTH = 240;

/** The entity that stands for the user, by the names and the type that models give it. */
export async function findUser(graph: Reader): Promise<StoredEntity | undefined> {
  for (const wanted of USER_NAMES) {
    const [name] = await graph.names(wanted, 1);
    if (name && looseName(name) === wanted) return graph.entity(name);
  }
  for await (const texts of graph.textsLike('entities', 'user', 'user'))
    if (texts[0]) return graph.entity(texts[0].entityId);
  return undefined;
}

/** The facts to open a chat with: the user's take every other place, and the entities written to last share the rest. */
export async function briefingFacts(
  graph: Reader,
  user: StoredEntity | undefined,
): Promise<StoredObservation[]> {
  const ids = [
    ...(user ? await graph.observationIds({ entityId: user.id }, RECENT_FACTS) : []),
    ...(await graph.observationIds({}, RECENT_FACTS)),
    ...(await graph.replaced(RECENT_CHANGES)).map(({ rowId }) => rowId),
  ];
  const facts = await graph.observationsById([...new Set(ids)]);
  facts.sort((one, other) => other.updatedAt - one.updatedAt || other.id - one.id);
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
  user: StoredEntity | undefined,
  budget: Budget,
): Promise<string> {
  const totals = await graph.totals();
  if (totals.entities === 0) return 'The memory is empty.';
  const opening = `Memory holds ${describeCounts(totals)}; recall finds more.`;
  const lines = new Map<number, string>();
  let room = budget.limit - budget.sizeOf(opening);
  const add = (key: number, head: string, text: string): void => {
    const addition = `${lines.has(key) ? '; ' : `\n${head}: `}${excerpt(text.replaceAll(/\s+/g, ' '), MAX_FACT_LENGTH)}`;
    if (budget.sizeOf(addition) > room) return;
    room -= budget.sizeOf(addition);
    lines.set(key, (lines.get(key) ?? '') + addition);
  };
  const links = user ? await collect(graph.links(user.name), MAX_RELATIONS) : [];
  for (const { entityId, text } of await briefingFacts(graph, user)) {
    const entity = await graph.entity(entityId);
    if (entity) add(entityId, `${excerpt(entity.name)} (${excerpt(entity.entityType)})`, text);
    const link = links.shift();
    if (link) add(0, 'Relations', `${link.from} ${link.relationType} ${link.to}`);
  }
  return excerpt(opening + [...lines.values()].join(''), budget.limit);
}
