import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Relation } from '../../../domain/model.ts';

export type Point = { x: number; y: number };

export const SMALL_GRAPH = 60;

/** A small graph has room to spread out, and time to untangle. */
const SMALL = { ticks: 500, spacingTicks: 500, distance: 110, repulsion: 2000 };
const LARGE = { ticks: 90, spacingTicks: 20, distance: 70, repulsion: 260 };

/** Places the nodes once, with no animation. Those in `known` start from where they are, so the picture stays familiar. */
export function layOut(names: string[], edges: Relation[], known: Map<string, Point>): Map<string, Point> {
  const { ticks, spacingTicks, distance, repulsion } = names.length <= SMALL_GRAPH ? SMALL : LARGE;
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

const LABEL_HEIGHT = 54;
const SPACING_ROUNDS = 200;

/** About how wide a label is, with a gap, at the usual font size. */
export const labelWidth = (label: string): number =>
  14 + 7 * label.length + 6 * (label.match(/[\u2e80-\uffff]/g)?.length ?? 0);

/** Spreads a small graph over a frame, or over more if it needs that, so that no two labels overlap. */
export function spaceLabels(
  items: { place: Point; label: string }[],
  frame: { width: number; height: number },
): void {
  const needed = 2.2 * items.reduce((sum, { label }) => sum + labelWidth(label) * LABEL_HEIGHT, 0);
  const share = Math.sqrt(needed / (frame.width * frame.height));
  const scale = share > 1 ? share : Math.min(1, 1.5 * share);
  for (const [axis, size] of [
    ['x', frame.width * scale],
    ['y', frame.height * scale],
  ] as const) {
    const values = items.map(({ place }) => place[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    for (const { place } of items) place[axis] = (size * (place[axis] - least)) / (most - least || 1);
  }
  for (let round = 0; round < SPACING_ROUNDS; round++) {
    for (const [index, one] of items.entries()) {
      for (const other of items.slice(index + 1)) {
        const [dx, dy] = [other.place.x - one.place.x, other.place.y - one.place.y];
        const across = (labelWidth(one.label) + labelWidth(other.label)) / 2 - Math.abs(dx);
        const down = LABEL_HEIGHT - Math.abs(dy);
        if (across <= 0 || down <= 0) continue;
        const [axis, push] =
          across < 2 * down
            ? (['x', (dx < 0 ? -across : across) / 2] as const)
            : (['y', (dy < 0 ? -down : down) / 2] as const);
        one.place[axis] -= push;
        other.place[axis] += push;
      }
    }
  }
}
