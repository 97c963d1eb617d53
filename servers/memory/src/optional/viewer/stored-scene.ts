import { listSome } from '@plumbline-mcp/kit';
import { search } from '../../domain/finding/search.ts';
import type { Reader } from '../../domain/store.ts';
import { describeRelation, quote } from '../../domain/wording.ts';
import { buildScene, type Scene, type SceneRequest } from './scene.ts';

const NAMED_IN_SUMMARY = 15;

export async function sceneOf(graph: Reader, request: SceneRequest): Promise<Scene> {
  const source = {
    totalEntities: (await graph.totals()).entities,
    entity: (name: string) => graph.entity(name),
    entities: () => graph.entities(),
    relations: () => graph.relations(),
    links: (name: string) => graph.links(name),
    async search(query: string, limit: number) {
      const { ranked } = await search(graph, query);
      const names: string[] = [];
      for (const { id } of ranked.slice(0, limit)) names.push((await graph.entity(id))?.name ?? '');
      return { names, total: ranked.length };
    },
  };
  return buildScene(source, request);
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
