import { counted } from '@plumbline-mcp/kit';
import { requireEntity } from '../../domain/finding/near.ts';
import { type Selection, selected } from '../../domain/pages/pieces.ts';
import { type PageRequest, pageOf } from '../../domain/pages/views.ts';
import type { Reader } from '../../domain/store.ts';
import { quote } from '../../domain/wording.ts';
import { neighbourhood, type Route, shortestPath } from './paths.ts';

interface Journey extends Route {
  from: string;
  to?: string | undefined;
  depth?: number | undefined;
}

export async function traversalPage(graph: Reader, journey: Journey, request: PageRequest) {
  const { from, to, depth, direction } = journey;
  const route = { direction, relationType: journey.relationType || undefined };
  const page = ({ path, ...selection }: Selection & { path?: string[] }, notice?: string) =>
    pageOf(
      {
        query: ['traverse', from, to, depth, route],
        pieces: (position) => selected(graph, selection, position),
        totals: async () => ({ entities: selection.ranked.length, relations: selection.relationIds?.size }),
        distances: true,
        fields: { path },
        notice,
      },
      request,
    );
  const start = await requireEntity(graph, from);
  if (!to) return page(await neighbourhood(graph, start, depth ?? 1, route));
  const found = await shortestPath(graph, [start, await requireEntity(graph, to)], depth ?? Infinity, route);
  if (found) return page(found);
  const within = depth ? ` of up to ${counted(depth, 'step')}` : '';
  return page({ ranked: [], path: [] }, `No path${within} leads from ${quote(from)} to ${quote(to)}.`);
}
