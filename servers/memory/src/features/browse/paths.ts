import { UserError } from '@plumbline-mcp/kit';
import type { Link, StoredEntity } from '../../domain/model.ts';
import { inOrder, type Selection } from '../../domain/pages/pieces.ts';
import type { Reader } from '../../domain/store.ts';

const MAX_REACHED = 200_000;

export interface Route {
  direction: 'both' | 'out' | 'in';
  relationType?: string | undefined;
}

interface Reached {
  id: number;
  name: string;
  distance: number;
  /** The step that first led here. */
  via?: { previous: Reached; relationId: number };
}

/** A breadth-first walk from one entity. It follows no relation through an end that is not an entity. */
class Walk {
  readonly reached = new Map<number, Reached>();
  readonly followed = new Set<number>();
  frontier: Reached[];
  readonly #graph: Reader;
  readonly #route: Route;

  constructor(graph: Reader, { id, name }: StoredEntity, route: Route) {
    const start = { id, name, distance: 0 };
    this.reached.set(id, start);
    this.frontier = [start];
    this.#graph = graph;
    this.#route = route;
  }

  async step(): Promise<void> {
    const next: Reached[] = [];
    for (const previous of this.frontier) {
      for await (const link of this.#graph.links(previous.name)) {
        if (!this.#allows(link, previous.name)) continue;
        this.followed.add(link.id);
        if (link.otherId === null || this.reached.has(link.otherId)) continue;
        const name = link.from === previous.name ? link.to : link.from;
        const via = { previous, relationId: link.id };
        const entity = { id: link.otherId, name, distance: previous.distance + 1, via };
        next.push(entity);
        if (this.reached.set(entity.id, entity).size <= MAX_REACHED) continue;
        throw new UserError(
          `The walk reached more than ${MAX_REACHED} entities. Give a smaller depth, a direction or a relationType.`,
        );
      }
    }
    this.frontier = next;
  }

  #allows(link: Link, name: string): boolean {
    const { direction, relationType } = this.#route;
    if (relationType !== undefined && link.relationType.toLowerCase() !== relationType.toLowerCase())
      return false;
    return direction === 'both' || (direction === 'out' ? link.from : link.to) === name;
  }
}

/** Entities within `depth` steps, ranked by distance, and the relations that those steps followed. */
export async function neighbourhood(graph: Reader, start: StoredEntity, depth: number, route: Route) {
  const walk = new Walk(graph, start, route);
  for (let step = 0; step < depth; step++) await walk.step();
  const ranked = Array.from(walk.reached.values(), ({ id, distance }) => ({ id, rank: distance }));
  return { ranked: ranked.sort(inOrder), relationIds: walk.followed } satisfies Selection;
}

/** Walks from both ends until they meet, which visits far fewer entities than walking from one. */
export async function shortestPath(
  graph: Reader,
  ends: [StoredEntity, StoredEntity],
  maxSteps: number,
  route: Route,
): Promise<(Selection & { path: string[] }) | undefined> {
  const opposite = ({ both: 'both', out: 'in', in: 'out' } as const)[route.direction];
  const forward = new Walk(graph, ends[0], route);
  const backward = new Walk(graph, ends[1], { ...route, direction: opposite });
  for (let steps = 0; ; steps++) {
    const meeting = forward.frontier.find(({ id }) => backward.reached.has(id));
    if (meeting) return join(trail(meeting), trail(backward.reached.get(meeting.id)));
    const smaller = forward.frontier.length <= backward.frontier.length ? forward : backward;
    if (steps === maxSteps || smaller.frontier.length === 0) return undefined;
    await smaller.step();
  }
}

/** From an entity back to where its walk began. */
function trail(last: Reached | undefined): Reached[] {
  const entities: Reached[] = [];
  for (let entity = last; entity; entity = entity.via?.previous) entities.push(entity);
  return entities;
}

function join(toStart: Reached[], toEnd: Reached[]): Selection & { path: string[] } {
  const entities = [...toStart.toReversed(), ...toEnd.slice(1)];
  return {
    path: entities.map(({ name }) => name),
    ranked: entities.map(({ id }, rank) => ({ id, rank })),
    relationIds: new Set([...toStart, ...toEnd].flatMap(({ via }) => via?.relationId ?? [])),
  };
}
