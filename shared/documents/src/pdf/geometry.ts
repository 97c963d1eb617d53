/** In points. `top` is less than `bottom`. */
export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export const widthOf = (box: Box): number => box.right - box.left;
export const heightOf = (box: Box): number => box.bottom - box.top;
export const areaOf = (box: Box): number => widthOf(box) * heightOf(box);
export const middleX = (box: Box): number => (box.left + box.right) / 2;
export const middleY = (box: Box): number => (box.top + box.bottom) / 2;

/** Negative for a gap. */
export const overlapX = (a: Box, b: Box): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);
export const overlapY = (a: Box, b: Box): number => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
export const touches = (a: Box, b: Box, reach = 0): boolean =>
  overlapX(a, b) >= -reach && overlapY(a, b) >= -reach;
export const distance = (a: Box, b: Box): number =>
  Math.hypot(Math.min(0, overlapX(a, b)), Math.min(0, overlapY(a, b)));

/** Whether the middle of `inner` is in `outer`. */
export function holds(outer: Box, inner: Box): boolean {
  const [x, y] = [middleX(inner), middleY(inner)];
  return x >= outer.left && x <= outer.right && y >= outer.top && y <= outer.bottom;
}

export function around(boxes: Box[]): Box {
  const all = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const { left, right, top, bottom } of boxes) {
    all.left = Math.min(all.left, left);
    all.right = Math.max(all.right, right);
    all.top = Math.min(all.top, top);
    all.bottom = Math.max(all.bottom, bottom);
  }
  return all;
}

/** The box between two of a PDF's points, where y goes up, as seen when text at `degrees` is upright. */
export function boxAt(degrees: number, [x1 = 0, y1 = 0, x2 = x1, y2 = y1]: number[]): Box {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const [a, b, c, d] = [x1 * cos + y1 * sin, x2 * cos + y2 * sin, x1 * sin - y1 * cos, x2 * sin - y2 * cos];
  return { left: Math.min(a, b), right: Math.max(a, b), top: Math.min(c, d), bottom: Math.max(c, d) };
}

/** A box that is seen at one angle, as seen at `degrees` more. */
export const turn = ({ left, right, top, bottom }: Box, degrees: number): Box =>
  boxAt(degrees, [left, -top, right, -bottom]);

/** Groups of boxes that are within `reach` of the box around their group. */
export function clusters<Member extends Box>(
  boxes: Member[],
  reach: number,
): (Box & { members: Member[] })[] {
  const groups: (Box & { members: Member[] })[] = [];
  const passed: typeof groups = [];
  // From the top down, so that each box is compared only with the groups beside it.
  for (const box of boxes.toSorted((a, b) => a.top - b.top)) {
    let group = { ...around([box]), members: [box] };
    for (let index = groups.length - 1; index >= 0; index--) {
      const other = groups[index] as typeof group;
      if (!touches(group, other, reach)) {
        if (other.bottom + reach < box.top) passed.push(...groups.splice(index, 1));
        continue;
      }
      const [larger, smaller] = group.members.length > other.members.length ? [group, other] : [other, group];
      for (const member of smaller.members) larger.members.push(member);
      group = Object.assign(larger, around([group, other]));
      groups.splice(index, 1);
      index = groups.length;
    }
    groups.push(group);
  }
  return [...passed, ...groups];
}

/** Cuts a list wherever `continues` is false. */
export function runs<Item>(
  items: Item[],
  continues: (last: Item, next: Item, run: Item[]) => boolean,
): Item[][] {
  const result: Item[][] = [];
  for (const item of items) {
    const run = result.at(-1);
    if (run && continues(run.at(-1) as Item, item, run)) run.push(item);
    else result.push([item]);
  }
  return result;
}

/** The value with the most weight. */
export function commonest<Item>(items: Item[], read: (item: Item) => number, weigh = (_: Item) => 1): number {
  const weights = new Map<number, number>();
  for (const item of items) weights.set(read(item), (weights.get(read(item)) ?? 0) + weigh(item));
  return [...weights].sort(([, a], [, b]) => b - a)[0]?.[0] ?? 0;
}
