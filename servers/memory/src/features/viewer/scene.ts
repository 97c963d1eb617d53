import type { Relation } from '../../domain/model.ts';
import { findMatches, type Searchable } from './search.ts';

// This runs in the server, and also in an exported page, so it imports nothing of Node.

/** A graph up to this size is drawn whole, and no scene is larger. */
export const MAX_NODES = 500;

/** A larger one opens on this many. */
const OVERVIEW_NODES = 300;
const MAX_MATCH_LENGTH = 160;
const MAX_EDGES = 2000;
const MAX_LINKS_OF_ONE = 5000;

/** Where a tool result carries its scene: hosts hand `_meta` to the page, and keep it from the model. */
export const SCENE_KEY = 'plumbline/scene';

type Each<Item> = Iterable<Item> | AsyncIterable<Item>;
type Head = { name: string; entityType: string };

export interface SceneSource {
  totalEntities: number;
  entity(name: string): Head | undefined | Promise<Head | undefined>;
  entities(): Each<Head>;
  relations(): Each<Relation>;
  links(name: string): Each<Relation>;
  /** At least the entities that may match. */
  searchable(query: string): Each<Searchable>;
}

export interface SceneRequest {
  query?: string | undefined;
  names?: string[] | undefined;
}

export interface SceneNode extends Head {
  /** Of all its relations, drawn or not. */
  relations: number;
  /** Set if the search found it: the start of the fact that matched, or '' for its name or type. */
  match?: string | undefined;
}

/** What is drawn. */
export interface Scene {
  nodes: SceneNode[];
  edges: Relation[];
  /** Says how much of the graph this is. */
  caption: string;
  totalEntities: number;
}

const figure = (number: number): string => number.toLocaleString('en');
const entities = (count: number): string => `${figure(count)} ${count === 1 ? 'entity' : 'entities'}`;

export async function buildScene(source: SceneSource, { query, names = [] }: SceneRequest): Promise<Scene> {
  const choice =
    query?.trim() || names.length > 0 ? await around(source, query?.trim(), names) : await overview(source);
  const shown = new Set(choice.heads.map(({ name }) => name));
  const nodes: SceneNode[] = [];
  const edges = new Map<string, Relation>();
  for (const { name, entityType } of choice.heads) {
    const links = await take(source.links(name), MAX_LINKS_OF_ONE);
    nodes.push({ name, entityType, relations: links.length, match: choice.matches?.get(name) });
    for (const { from, to, relationType } of links.filter(
      (link) => shown.has(link.from) && shown.has(link.to),
    )) {
      edges.set(edgeKey({ from, to, relationType }), { from, to, relationType });
    }
  }
  const cut =
    edges.size > MAX_EDGES
      ? ` Only ${figure(MAX_EDGES)} of their ${figure(edges.size)} relations are drawn.`
      : '';
  const drawn = [...edges.values()].slice(0, MAX_EDGES);
  return { nodes, edges: drawn, caption: choice.caption + cut, totalEntities: source.totalEntities };
}

export const edgeKey = ({ from, relationType, to }: Relation): string =>
  JSON.stringify([from, relationType, to]);

interface Choice {
  heads: Head[];
  matches?: Map<string, string>;
  caption: string;
}

async function overview(source: SceneSource): Promise<Choice> {
  const total = source.totalEntities;
  if (total <= MAX_NODES) {
    return {
      heads: await take(source.entities(), MAX_NODES),
      caption: total === 0 ? 'The memory is empty.' : `The whole graph: ${entities(total)}.`,
    };
  }
  const degrees = new Map<string, number>();
  for await (const { from, to } of source.relations()) {
    for (const name of [from, to]) degrees.set(name, (degrees.get(name) ?? 0) + 1);
  }
  const ranked = [...degrees].sort(([, one], [, other]) => other - one).map(([name]) => name);
  const oldest = (await take(source.entities(), OVERVIEW_NODES)).map(({ name }) => name);
  const heads = await existing(source, [...ranked, ...oldest], OVERVIEW_NODES);
  return {
    heads,
    caption: `The ${heads.length} best-connected of ${entities(total)}. Search to find the others.`,
  };
}

/** The entities that were asked for, and then their neighbours as far as there is room. */
async function around(source: SceneSource, query: string | undefined, names: string[]): Promise<Choice> {
  const found = query ? await findMatches(() => source.searchable(query), query) : undefined;
  const matches = new Map(
    found?.slice(0, OVERVIEW_NODES).map(({ name, fact = '' }) => [name, fact.slice(0, MAX_MATCH_LENGTH)]),
  );
  const centres = await existing(source, [...names, ...matches.keys()], MAX_NODES);
  const wanted = new Set(centres.map(({ name }) => name));
  for (const { name } of centres) {
    if (wanted.size > MAX_NODES) break;
    for (const { from, to } of await take(source.links(name), MAX_LINKS_OF_ONE)) wanted.add(from).add(to);
  }
  const heads = await existing(source, wanted, MAX_NODES);
  const missing = new Set(names.filter((name) => !centres.some((centre) => centre.name === name))).size;
  const sentences = [
    found?.[0]?.isPartial
      ? `No entity matches the whole search, so these are the nearest: ${entities(found.length)}.`
      : found && `${entities(found.length)} ${found.length === 1 ? 'matches' : 'match'} the search.`,
    missing > 0 && `${missing} of the names ${missing === 1 ? 'is' : 'are'} not in the memory.`,
    centres.length > 0 &&
      `Showing ${entities(centres.length)} and ${heads.length - centres.length} related, of ${figure(source.totalEntities)} in all.`,
    wanted.size > MAX_NODES && 'More are related than can be drawn.',
  ];
  return { heads, matches, caption: sentences.filter(Boolean).join(' ') };
}

/** The end of a relation need not be an entity. */
async function existing(source: SceneSource, names: Iterable<string>, limit: number): Promise<Head[]> {
  const heads: Head[] = [];
  for (const name of new Set(names)) {
    const head = await source.entity(name);
    if (head && heads.push(head) === limit) break;
  }
  return heads;
}

async function take<Item>(items: Each<Item>, limit: number): Promise<Item[]> {
  const taken: Item[] = [];
  for await (const item of items) if (taken.push(item) === limit) break;
  return taken;
}
