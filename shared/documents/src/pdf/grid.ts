// The rows and columns of the pieces that make up one table.
import { isRightToLeft } from './direction.ts';
import {
  around,
  type Box,
  heightOf,
  middleX,
  middleY,
  overlapX,
  overlapY,
  runs,
  widthOf,
} from './geometry.ts';
import type { Rules } from './graphics.ts';
import { isOnLine, NUMBER, type Piece } from './pieces.ts';

interface Placed extends Piece {
  order: number;
  line: Placed[];
  column: number;
  /** Whether it reaches into the next column. */
  isWide: boolean;
  /** The position of the nearest rule over it. */
  ceiling: number;
}

const MARKER = /^(.|\d{1,3}(\.\d+)*\.?|\[\S+\]|\(?\S{1,4}\)|\S+:)$/u;

/** Whether `next` is where the following line of a paragraph would be. */
export const isUnder = (last: Piece, next: Piece): boolean =>
  next.y > last.y && next.y - last.y < Math.max(last.size, next.size) * 1.6 && overlapX(last, next) > 0;

/** Undefined if the pieces do not line up as a table's do. */
export function toGrid(pieces: Piece[], rules: Rules, isRuled: boolean): string[][] | undefined {
  const box = around(pieces);
  const size = (pieces[pieces.length >> 1] as Piece).size;
  // An underline is no wider than its text.
  const isUnderline = (rule: Box) =>
    pieces.some(
      ({ y, size, left, right }) =>
        Math.abs(rule.top - y) < size / 4 && rule.left > left - 1 && rule.right < right + 1,
    );
  const across = rules.across.filter(
    (rule) => overlapX(rule, box) > 0 && overlapY(rule, box) > -size * 2 && !isUnderline(rule),
  );
  const placed = pieces.map((piece, order): Placed => {
    const isOver = (rule: Box) =>
      rule.top < middleY(piece) && rule.left < middleX(piece) && rule.right > middleX(piece);
    const ceiling = Math.round(across.findLast(isOver)?.top ?? -Infinity);
    return { ...piece, order, line: [], column: 0, isWide: false, ceiling };
  });
  const lines = runs(
    placed.toSorted((a, b) => a.y - b.y),
    (last, next, [first = last]) => isOnLine(first, next),
  );
  for (const line of lines) for (const piece of line.sort((a, b) => a.left - b.left)) piece.line = line;

  const walls = rules.down.filter(
    (rule) => overlapY(rule, box) > size / 2 && rule.left > box.left && rule.right < box.right,
  );
  const borders = findBorders(lines, walls.map(middleX));
  for (const piece of placed) {
    const columnAt = (x: number) => borders.filter((border) => border < x).length;
    const inset = Math.min(widthOf(piece) / 2, piece.size);
    piece.column = columnAt(piece.left + inset);
    piece.isWide = columnAt(piece.right - inset) > piece.column;
  }
  const ruledLines = linesOfRuledRows(lines);
  const rows = toRows(toCells(placed, lines, box, ruledLines), ruledLines);
  const used = [...new Set(placed.map(({ column }) => column))].sort((a, b) => a - b);
  const full = rows.filter((row) => row.length > 1).length;
  if (used.length < 2 || full < 2 || rows.some((row) => row.some((cell) => cell.length > 40)))
    return undefined;
  if (!isRuled) {
    // A list, numbered headings and a bibliography have two columns too.
    const isMarker = ({ column, text }: Placed) => column !== used[0] || MARKER.test(text);
    const words = placed.filter(({ column, text }) => column !== used[0] && !NUMBER.test(text));
    if (used.length === 2 && placed.every(isMarker) && words.length >= full) return undefined;
    // Formulas and justified lines have gaps too, but not under one another.
    const strays = placed.filter(
      (piece) => piece.isWide || piece.line.some((other) => other !== piece && other.column === piece.column),
    );
    const cells = rows.reduce((sum, row) => sum + row.length, 0);
    if (
      strays.length > placed.length * 0.3 ||
      cells < rows.length * used.length * (rows.length < 4 ? 0.7 : 0.3)
    )
      return undefined;
  }
  if (isRightToLeft(pieces.map(({ text }) => text).join(''))) used.reverse();
  return rows.map((row) =>
    used.map((column) => textOf(row.find(([first]) => first?.column === column) ?? [])),
  );
}

/** A line that ends in a hyphen stays a line, since the hyphen may be part of the word or not. */
const textOf = (cell: Piece[]): string =>
  cell
    .map(({ text }, index) =>
      index === cell.length - 1 ? text : text + (/\p{L}-$/u.test(text) ? '\n' : ' '),
    )
    .join('');

/** Between the columns: the rules, and then whichever position parts the most neighbours and cuts the least text. */
function findBorders(lines: Piece[][], walls: number[]): number[] {
  const pieces = lines.flat();
  const edges = [...new Set(pieces.flatMap(({ left, right }) => [left, right]))].sort((a, b) => a - b);
  const indexes = new Map(edges.map((edge, index) => [edge, index]));
  /** How many of the spans cover the stretch after each edge. */
  function coverage(spans: { left: number; right: number }[]): number[] {
    const steps = edges.map(() => 0);
    for (const { left, right } of spans) {
      (steps[indexes.get(left) as number] as number)++;
      (steps[indexes.get(right) as number] as number)--;
    }
    let count = 0;
    return steps.map((step) => (count += step));
  }
  const cut = coverage(pieces);
  const borders = [...walls];
  let gaps = lines.flatMap((line) =>
    line.slice(1).map((next, at) => ({ left: (line[at] as Piece).right, right: next.left })),
  );
  // Where there are rules, a gap in a line or two is only a wide space.
  const least = walls.length > 0 ? Math.max(2, lines.length / 4) : 0;
  for (;;) {
    gaps = gaps.filter(
      ({ left, right }) => left < right && !borders.some((x) => x > left - 1 && x < right + 1),
    );
    const scores = coverage(gaps).map((count, index) => count - (cut[index] as number) * 1.5);
    const best = scores.reduce((most, score) => Math.max(most, score), 0);
    if (best <= least) return borders;
    const at = scores.indexOf(best);
    borders.push(((edges[at] as number) + (edges[at + 1] as number)) / 2);
  }
}

/** The lines that are one row with all others between the same two rules. Some tables have a rule only every few rows. */
function linesOfRuledRows(lines: Placed[][]): Set<Placed[]> {
  const bands = runs(lines, ([last], [next]) => last?.ceiling === next?.ceiling);
  function isOneRow(band: Placed[][]): boolean {
    const numbers = band.flat().filter(({ text }) => NUMBER.test(text));
    const hasRecords = new Set(numbers.map(({ column }) => column)).size < numbers.length;
    const drawn = band.flat().sort((a, b) => a.order - b.order);
    const isDrawnByCell = drawn.every((piece, at) => piece.column >= (drawn[at - 1]?.column ?? 0));
    const full = band.filter((line) => line.length > 1 && line[0]?.column === 0).length;
    // With a rule under the heading only, the rest is the body.
    if (bands.length < 3 && band.length > 3 && !(isDrawnByCell && full < band.length)) return false;
    return isDrawnByCell ? !hasRecords || full < 2 : !hasRecords && full < (bands.length > 3 ? 3 : 2);
  }
  return new Set(bands.length > 1 ? bands.filter(isOneRow).flat() : []);
}

/** Joins the lines of each wrapped cell. */
function toCells(placed: Placed[], lines: Placed[][], box: Box, ruledLines: Set<Placed[]>): Placed[][] {
  // Pieces that are drawn one under the other are one cell, unless they are a whole column.
  const stacks = runs(placed, (last, next) => last.column === next.column && next.y > last.y - next.size / 2);
  const stackOf = new Map(stacks.flatMap((stack) => stack.map((piece) => [piece, stack] as const)));
  const isByColumn =
    stacks.filter((stack) => stack.length > 2 && heightOf(around(stack)) > heightOf(box) * 0.6).length > 1;

  function continues(last: Placed, next: Placed): boolean {
    if (last.line === next.line) return true;
    if (last.ceiling !== next.ceiling) return false;
    if (ruledLines.has(next.line) && (last.isWide === next.isWide || next.order === last.order + 1))
      return true;
    if (!isUnder(last, next) || (NUMBER.test(last.text) && NUMBER.test(next.text))) return false;
    const isMidSentence = (piece: Placed) => /^[\p{Ll}(]/u.test(piece.text);
    if (isByColumn || next.order !== last.order + 1)
      return (
        next.line.every(isMidSentence) &&
        last.text.includes(' ') &&
        (next.line.length < last.line.length || last.text.length > 20)
      );
    const following = placed[(stackOf.get(next)?.at(-1)?.order ?? 0) + 1];
    const isRowStart = following && following.column > next.column && following.y > next.y - next.size * 0.3;
    if (isRowStart)
      return last.line.length === 1 && (isMidSentence(next) || /([,&-]| and| of)$/.test(last.text));
    return next.column > 0 || isMidSentence(next) || (following !== undefined && following.column > 0);
  }
  const byColumn = lines.flat().sort((a, b) => a.column - b.column);
  return runs(byColumn, (last, next) => last.column === next.column && continues(last, next));
}

/** `cells` come column by column, from the top down. */
function toRows(cells: Placed[][], ruledLines: Set<Placed[]>): Placed[][][] {
  // A cell between rules starts at its upper rule, however its text is aligned.
  const boxed = cells.map((cell, index) => {
    const [box, { ceiling, column, size, line }] = [around(cell), cell[0] as Placed];
    const above = cells[index - 1]?.[0];
    const isFirst = above?.column !== column || above.ceiling !== ceiling;
    const top = ruledLines.has(line) && isFirst && ceiling > -Infinity ? ceiling : box.top;
    return { cell, column, size, top, bottom: box.bottom };
  });
  return runs(
    boxed.sort((a, b) => a.top - b.top),
    (_, next, row) =>
      row.every(({ column }) => column !== next.column) &&
      row.some(({ bottom }) => next.top < bottom - next.size * 0.25),
  ).map((row) => row.map(({ cell }) => cell));
}
