import {
  type Budget,
  counted,
  decodeCursor,
  encodeCursor,
  excerpt,
  fitResult,
  partialNotice,
} from '@plumbline-mcp/kit';
import { missingEntities } from '../finding/near.ts';
import { search } from '../finding/search.ts';
import type { Counts } from '../model.ts';
import type { Reader } from '../store.ts';
import { sentences } from '../wording.ts';
import { fillPage, type PageOptions } from './fill.ts';
import { inOrder, type Piece, type Position, positionSchema, selected, wholeGraph } from './pieces.ts';

/** Matches by words trail off into noise, so their first page is short unless a limit asks for more. */
const DEFAULT_WORD_MATCHES = 20;

/** Under this budget a full notice would leave no room for the graph. */
const TIGHT_BUDGET = 1000;
/** And under this one, so would the totals. */
const BARE_BUDGET = 500;

export interface PageRequest {
  budget: Budget;
  cursor?: string | undefined;
  limit?: number | undefined;
  timestamps?: boolean | undefined;
  /** Said beside the result. */
  notice?: string | undefined;
}

interface View<Fields> extends PageOptions {
  /** The tool that continues it, then the arguments that a cursor is tied to. */
  query: [tool: string, ...unknown[]];
  pieces(start: Position | undefined): AsyncIterable<Piece>;
  totals(): Promise<Partial<Counts>>;
  fields?: Fields;
  notice?: string | undefined;
}

/** A result that fits has exactly the official shape. Totals and a cursor appear only on the pages of a longer one. */
export async function pageOf<Fields extends object>(view: View<Fields>, request: PageRequest) {
  const { budget, cursor, limit, timestamps } = request;
  const start = decodeCursor(view.query, cursor, positionSchema);
  const remarks = sentences(view.notice, request.notice);
  const remark = remarks && excerpt(remarks, Math.floor(budget.limit / 4));
  const trailer = (totals: Partial<Counts>, next: Position | undefined, shown: string) => {
    const nextCursor = next && encodeCursor(view.query, next);
    const partial =
      budget.limit < TIGHT_BUDGET
        ? 'Partial: pass nextCursor as cursor.'
        : partialNotice(shown, view.query[0], { cursor: nextCursor });
    return {
      ...(view.fields as Fields),
      totalEntities: totals.entities,
      totalObservations: totals.observations,
      totalRelations: totals.relations,
      nextCursor,
      notice: sentences(remark, next && partial),
    };
  };
  const hasTotals = budget.limit >= BARE_BUDGET;
  const options = { maxEntities: limit, timestamps, ...view };
  let totals: Partial<Counts> | undefined;
  const page = await fitResult(budget, async (room) => {
    const { entities, relations, next } = await fillPage(view.pieces(start), room, options);
    const showsTotals = hasTotals && (next || start || limit);
    if (showsTotals) totals ??= await view.totals();
    const shown = describe(entities.length, relations.length);
    return {
      structuredContent: { entities, relations, ...trailer((showsTotals && totals) || {}, next, shown) },
    };
  });
  return page.structuredContent;
}

const describe = (entities: number, relations: number): string =>
  `${counted(entities, 'entity', 'entities')} and ${counted(relations, 'relation')} are shown`;

export function graphPage(graph: Reader, request: PageRequest) {
  return pageOf(
    {
      query: ['read_graph'],
      pieces: (start) => wholeGraph(graph, start),
      totals: () => graph.totals(),
      maxRelations: request.limit,
    },
    request,
  );
}

export async function nodesPage(graph: Reader, names: string[], request: PageRequest) {
  const ids: number[] = [];
  const missing: string[] = [];
  for (const name of new Set(names)) {
    const entity = await graph.entity(name);
    if (entity) ids.push(entity.id);
    else missing.push(name);
    await graph.pace();
  }
  const ranked = ids.map((id) => ({ id, rank: 0 })).sort(inOrder);
  return pageOf(
    {
      query: ['open_nodes', names],
      pieces: (start) => selected(graph, { ranked }, start),
      totals: () => graph.countsOf(ids),
      notice: await missingEntities(graph, missing),
    },
    request,
  );
}

export async function searchPage(
  graph: Reader,
  query: string,
  entityType: string | undefined,
  request: PageRequest,
) {
  const { ranked, isByWords } = await search(graph, query, entityType);
  return pageOf(
    {
      query: ['search_nodes', query, entityType],
      pieces: (start) => selected(graph, { ranked }, start),
      totals: async () => ({ entities: ranked.length }),
      maxEntities: request.limit ?? (isByWords ? DEFAULT_WORD_MATCHES : undefined),
      notice: isByWords ? 'Nothing holds the exact text, so these match by words.' : undefined,
    },
    request,
  );
}
