import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Relation } from '../../../domain/model.ts';

export type Point = { x: number; y: number };

/** A small graph has room to spread out, and time to untangle. */
const SMALL = { ticks: 500, spacingTicks: 500, distance: 110, repulsion: 2000 };
const LARGE = { ticks: 90, spacingTicks: 20, distance: 70, repulsion: 260 };

/** Places the nodes once, with no animation. Those in `known` start from where they are, so the picture stays familiar. */
export function layOut(names: string[], edges: Relation[], known: Map<string, Point>): Map<string, Point> {
  const { ticks, spacingTicks, distance, repulsion } = names.length <= 60 ? SMALL : LARGE;
  const nodes = names.map((name) => ({ name, ...known.get(name) }));
  const links = edges.map(({ from, to }) => ({ source: from, target: to }));
  type Node = (typeof nodes)[number];
  const simulation = forceSimulation(nodes)
    .force(
      'link',
      forceLink<Node, (typeof links)[number]>(links)
        .id(({ name }) => name)
        .distance(distance),
    )
    .force('apart', forceManyBody().strength(-repulsion).theta(1.2))
    // Weaker across than down, since the view is wider than it is high.
    .force('x', forceX().strength(0.04))
    .force('y', forceY().strength(0.11))
    .alphaDecay(1 - 0.01 ** (1 / ticks))
    .stop();
  // Keeping nodes from touching is slow, so a large graph does it only once they have found their places.
  simulation
    .tick(ticks - spacingTicks)
    .force('collide', forceCollide(30))
    .tick(spacingTicks);
  return new Map(nodes.map(({ name, x = 0, y = 0 }) => [name, { x, y }]));
}
