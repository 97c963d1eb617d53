import { listSome } from '@plumbline-mcp/kit';
import { collect } from '../../domain/collect.ts';
import { search } from '../../domain/finding/search.ts';
import { MAX_QUERY_WORDS } from '../../domain/limits.ts';
import type { Reader } from '../../domain/store.ts';
import { wordsOf } from '../../domain/text/words.ts';
import { describeRelation, quote } from '../../domain/wording.ts';
import { buildScene, type Scene, type SceneRequest } from './scene.ts';
import type { Searchable } from './search.ts';

const NAMED_IN_SUMMARY = 15;
const FULLY_READ_FACTS = 20_000;
const MAX_LIKELY = 5000;

export async function sceneOf(graph: Reader, request: SceneRequest): Promise<Scene> {
  const source = {
    totalEntities: (await graph.totals()).entities,
    entity: (name: string) => graph.entity(name),
    entities: () => graph.entities(),
    relations: () => graph.relations(),
    links: (name: string) => graph.links(name),
    searchable: (query: string) => searchable(graph, query),
  };
  return buildScene(source, request);
}

/** Every entity of a small graph. In a large one, the facts are read only of those that the indexes point to. */
async function* searchable(graph: Reader, query: string): AsyncIterable<Searchable> {
  const isLarge = (await graph.totals()).observations > FULLY_READ_FACTS;
  const likely = new Set<number>();
  if (isLarge) {
    for (const { id } of (await search(graph, query)).ranked.slice(0, MAX_LIKELY)) likely.add(id);
    for (const prefix of wordsOf(query).slice(0, MAX_QUERY_WORDS)) {
      const rows = await graph.withWords('observations', { words: [], prefix }, MAX_LIKELY);
      for (const id of await graph.owners('observations', rows)) likely.add(id);
    }
  }
  for await (const { id, name, entityType } of graph.entities()) {
    const facts = !isLarge || likely.has(id) ? await collect(graph.observations(id)) : [];
    yield { name, entityType, facts: facts.map(({ text }) => text) };
  }
}

/** The scene in words, for the model and for hosts that cannot draw it. */
export function summaryOf({ nodes, edges, caption, totalEntities }: Scene): string {
  if (totalEntities === 0) return `${caption} create_entities adds to it.`;
  if (nodes.length === 0) return `${caption} Try other words, or leave out the arguments for an overview.`;
  const types = new Map<string, number>();
  for (const { entityType } of nodes) types.set(entityType, (types.get(entityType) ?? 0) + 1);
  const commonest = [...types]
    .sort(([, one], [, other]) => other - one)
    .map(([type, count]) => `${quote(type)} ${count}`);
  const section = (title: string, rows: string[]): string[] =>
    rows.length === 0
      ? []
      : [
          `${title} (${Math.min(rows.length, NAMED_IN_SUMMARY)} of ${rows.length}):`,
          ...rows.slice(0, NAMED_IN_SUMMARY),
        ];
  return [
    caption,
    `Types: ${listSome(commonest)}.`,
    ...section(
      'Entities',
      nodes.map(({ name, entityType }) => `- ${quote(name)}, ${quote(entityType)}`),
    ),
    ...section(
      'Relations',
      edges.map((edge) => `- ${describeRelation(edge)}`),
    ),
    'open_nodes reads their facts.',
  ].join('\n');
}
