import { excerpt, MAX_NAMED, UserError } from '@plumbline-mcp/kit';
import { distance } from 'fastest-levenshtein';
import { collect } from '../collect.ts';
import type { Relation, StoredEntity } from '../model.ts';
import type { Reader } from '../store.ts';
import { looseName, wordsOf } from '../text/words.ts';
import { describeRelation, quote, sentences } from '../wording.ts';

const MAX_COMPARED = 2000;
const MAX_COMPARED_LENGTH = 300;

/** Names that start as `typed` does, then names with a word that does. Case and accents do not matter. */
export async function completeName(graph: Reader, typed: string, limit: number): Promise<string[]> {
  const loose = looseName(typed);
  const names = new Set(await graph.names(loose, limit));
  const pattern = { words: [], prefix: wordsOf(typed)[0] };
  for (const id of names.size < limit ? await graph.withWords('entities', pattern, limit) : []) {
    const entity = await graph.entity(id);
    if (entity && looseName(entity.name).includes(loose)) names.add(entity.name);
  }
  return [...names].slice(0, limit);
}

export async function requireEntity(graph: Reader, name: string, outcome = ''): Promise<StoredEntity> {
  const entity = await graph.entity(name);
  if (entity) return entity;
  const advice = 'search_nodes finds names, and create_entities adds one.';
  const message = [await missingEntity(graph, name), outcome, advice].filter(Boolean).join(' ');
  throw new UserError(message, { notFound: true });
}

export async function missingEntity(graph: Reader, name: string): Promise<string> {
  const alike = [
    ...(await completeName(graph, name, 20)),
    ...(await graph.names(looseName(name).slice(0, -2), 100)),
    ...(await graph.names(looseName(name).slice(0, 2), MAX_COMPARED)),
  ];
  const near = closest(name, alike, (candidate) => candidate);
  // The start of this sentence is the official server's, which scripts match.
  return `Entity with name ${excerpt(name)} not found.${suggest(near && quote(near))}`;
}

export async function missingEntities(graph: Reader, names: string[]): Promise<string | undefined> {
  const explained = await Promise.all(names.slice(0, MAX_NAMED).map((name) => missingEntity(graph, name)));
  return sentences(
    ...explained,
    names.length > MAX_NAMED && `${names.length - MAX_NAMED} more were not found.`,
  );
}

export async function missingObservation(graph: Reader, entity: StoredEntity, text: string): Promise<string> {
  const near = closest(text, await collect(graph.observations(entity.id), MAX_COMPARED), (row) => row.text);
  return `${quote(entity.name)} has no observation ${quote(text)}.${suggest(near && quote(near.text))}`;
}

export async function missingRelation(graph: Reader, relation: Relation): Promise<string> {
  const links: Relation[] = [];
  for (const end of [relation.from, relation.to]) {
    const [name = end] = (await graph.entity(end)) ? [] : await graph.names(looseName(end), 1);
    links.push(...(await collect(graph.links(name), MAX_COMPARED)));
  }
  const spell = ({ from, relationType, to }: Relation): string => `${from} ${relationType} ${to}`;
  const ends = [relation.from, relation.to];
  const near =
    links.find(({ from, to }) => from !== to && ends.includes(from) && ends.includes(to)) ??
    closest(spell(relation), links, spell);
  return `There is no relation ${describeRelation(relation)}.${suggest(near && describeRelation(near))}`;
}

const suggest = (near: string | undefined): string => (near ? ` Did you mean ${near}?` : '');

/** The item that differs least, if it differs by a slip or holds the wanted text. */
function closest<Item>(wanted: string, items: Item[], textOf: (item: Item) => string): Item | undefined {
  const target = looseName(wanted.slice(0, MAX_COMPARED_LENGTH));
  let best: { item: Item; edits: number } | undefined;
  for (const item of items) {
    const text = looseName(textOf(item).slice(0, MAX_COMPARED_LENGTH));
    const edits = distance(target, text);
    const isNear = edits <= target.length / 4 || (target.length >= 3 && text.includes(target));
    if (isNear && edits < (best?.edits ?? Infinity)) best = { item, edits };
  }
  return best?.item;
}
