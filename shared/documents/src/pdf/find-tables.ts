// Where a page's tables are. Either rules make a grid, or pieces stand side by side on line after line. The order of
// drawing tells such cells from two columns of running text, and from a table in the next column.
import {
  around,
  type Box,
  clusters,
  heightOf,
  holds,
  overlapX,
  overlapY,
  runs,
  touches,
  widthOf,
} from './geometry.ts';
import { IDEOGRAPH } from './glyphs.ts';
import type { Rules } from './graphics.ts';
import { isUnder, toGrid } from './grid.ts';
import { isOnLine, type Piece } from './pieces.ts';

export interface Table {
  pieces: Piece[];
  rows: string[][];
}

/** A wrapped cell has no more lines than this. */
const MAX_CELL_LINES = 10;

export function findTables(pieces: Piece[], rules: Rules, drawings: Box[]): Table[] {
  const tables: Table[] = [];
  // A chart's labels stand side by side too, but a table of them would put values under the wrong headings.
  let free = pieces.filter((piece) => !drawings.some((drawing) => holds(drawing, piece)));
  function take(box: Box, isRuled: boolean): void {
    const inside = free.filter((piece) => holds(box, piece));
    const rows = inside.length >= 4 && toGrid(inside, rules, isRuled);
    if (!rows) return;
    tables.push({ pieces: inside, rows });
    free = free.filter((piece) => !holds(box, piece));
  }
  for (const grid of clusters([...rules.across, ...rules.down], 2)) {
    const isInner = (rule: Box) => rule.left > grid.left + 5 && rule.right < grid.right - 5;
    const walls = grid.members.filter((rule) => heightOf(rule) > widthOf(rule) && isInner(rule));
    if (walls.length > 0 && grid.members.filter((rule) => widthOf(rule) > widthOf(grid) / 2).length > 1)
      take(grid, true);
  }
  for (const box of unruledTables(free.filter(({ angle }) => !angle))) take(box, false);
  return tables;
}

/** Lines of running text are long, and most of them start in the middle of a sentence. */
function isRunningText(lines: Piece[]): boolean {
  const length = lines.reduce((sum, { text }) => sum + text.length * (IDEOGRAPH.test(text) ? 2 : 1), 0);
  const continued = lines.slice(1).filter(({ text }) => !/^[^\p{L}]*(\p{Lu}|$)/u.test(text)).length;
  return length / lines.length >= 22 && continued > (lines.length - 1) * 0.3;
}

function unruledTables(pieces: Piece[]): Box[] {
  // A stack is drawn from the top down: a column of text, a column of a table, or one wrapped cell.
  const stacks = runs(
    pieces,
    (last, next) => next.y > last.y && !isOnLine(last, next) && overlapX(last, next) > 0,
  );
  const facts = new Map(
    stacks.flatMap((stack, order) =>
      runs(stack, isUnder).flatMap((lines) => {
        const paragraph = { order, stack, lines, box: around(lines), isRunning: isRunningText(lines) };
        return lines.map((piece) => [piece, paragraph] as const);
      }),
    ),
  );
  const factsOf = (piece: Piece) => facts.get(piece) as NonNullable<ReturnType<typeof facts.get>>;

  // Neighbouring cells that are drawn one after the other.
  const pairs: Box[] = [];
  for (const [index, next] of pieces.entries()) {
    const last = pieces[index - 1];
    if (!last || overlapX(last, next) > 0) continue;
    const [a, b] = [factsOf(last), factsOf(next)];
    const before = a.lines.filter(
      (line) =>
        line === last ||
        line.bottom > next.top + next.size / 2 ||
        (a.lines.length < 4 && !a.isRunning && /^\p{Ll}/u.test(last.text)),
    );
    const after =
      b.lines.length > MAX_CELL_LINES || (b.isRunning && b.lines.some((line) => overlapX(line, last) > 0))
        ? [next]
        : b.lines.filter((line) => overlapX(line, last) < 0);
    const isColumn =
      before.length > MAX_CELL_LINES ||
      (a.isRunning && b.isRunning && before.length > 4) ||
      (before.length > 1 && b.lines.length > MAX_CELL_LINES);
    if (!isColumn && overlapY(around(before), around(after)) > next.size * 0.4)
      pairs.push(around([...before, ...after]));
  }
  // Neighbouring cells of a table that is drawn column by column.
  const short = pieces.filter((piece) => !factsOf(piece).isRunning).sort((a, b) => a.y - b.y);
  const byStacks = new Map<string, Box[]>();
  for (const line of runs(short, (last, next) => next.y - last.y < next.size * 0.2)) {
    line.sort((a, b) => a.left - b.left);
    for (const [index, next] of line.entries()) {
      const last = line[index - 1];
      if (!last || overlapX(last, next) > 0) continue;
      const key = `${factsOf(last).order} ${factsOf(next).order}`;
      byStacks.set(key, [...(byStacks.get(key) ?? []), around([last, next])]);
    }
  }
  const running = pieces.filter((piece) => factsOf(piece).isRunning);
  for (const boxes of byStacks.values()) {
    const isClear = (box: Box) =>
      !running.some((piece) => overlapX(piece, box) > 0 && overlapY(piece, box) > piece.size / 2);
    for (const run of runs(boxes, (last, next) => next.top - last.bottom < heightOf(next) * 5))
      if (run.length >= 3 && isClear(around(run))) pairs.push(...run);
  }

  const rows = clusters(pairs, -1).sort((a, b) => a.top - b.top);
  const tables: Box[] = [];
  for (const row of rows) {
    const size = row.members.reduce((least, member) => Math.min(least, heightOf(member)), 14);
    const table = tables.findLast((above) => overlapX(above, row) > 0);
    if (table && continues(table, row, size)) Object.assign(table, around([table, row]));
    else tables.push(around([row]));
  }
  return tables.filter((table) => pairs.filter((pair) => holds(table, pair)).length > 1);

  /** Between two rows there may be a subheading or the rest of a cell, but no caption or paragraph. */
  function continues(table: Box, row: Box, size: number): boolean {
    const gap = { ...around([table, row]), top: table.bottom, bottom: row.top };
    if (heightOf(gap) < size / 2) return true;
    if (heightOf(gap) > size * 7) return false;
    const between = pieces.filter((piece) => holds(gap, piece)).sort((a, b) => a.y - b.y);
    const isWide = (piece: Piece) => widthOf(piece) > widthOf(gap) * 0.6 || piece.size > size * 1.2;
    const steps = [table, ...between, row];
    return (
      !between.some(isWide) &&
      steps.slice(1).every((next, index) => overlapY(steps[index] as Box, next) > -size * 2.2) &&
      touches(table, row, size * 7)
    );
  }
}
