// A PDF has only pieces of text at positions. They are taken in the order in which they were drawn, which is nearly
// always reading order, and joined into lines. A wide gap ends a cell, and lines of several cells in a row are a table.
// A short line in type clearly larger than the page's usual is a heading.
import { table } from './table.ts';

interface Piece {
  str: string;
  /** Scale, skew, skew, scale, x and y. */
  transform: number[];
  width: number;
  height: number;
  hasEOL: boolean;
}

interface Cell {
  text: string;
  left: number;
  right: number;
}

interface Line {
  cells: Cell[];
  y: number;
  size: number;
}

// As multiples of the font size.
const CELL_GAP = 1.2;
const PARAGRAPH_GAP = 1.7;
const HEADING_SIZE = 1.15;

const MAX_HEADING_LENGTH = 120;
/** Symbol fonts put their bullets into the private use area. */
const BULLET = /^[•◦▪‣●○■\ue000-\uf8ff]\s*/;
const LIST_MARK = /^([•◦▪‣●○■\ue000-\uf8ff–-]|\(?(\d{1,3}|[a-z]|[ivx]+)[.)])$/;

export function layOut(pieces: Piece[]): string {
  const lines = toLines(pieces);
  const bodySize = usualSize(lines);
  let text = '';
  for (let index = 0; index < lines.length; ) {
    const line = lines[index] as Line;
    const rows = tableAt(lines, index);
    if (rows.length > 1) text += `\n${table(toColumns(rows))}\n`;
    else {
      const words = line.cells
        .map((cell) => cell.text)
        .join('  ')
        .replace(BULLET, '- ');
      const isHeading = line.size >= bodySize * HEADING_SIZE && words.length <= MAX_HEADING_LENGTH;
      const isApart = (lines[index - 1]?.y ?? line.y) - line.y > line.size * PARAGRAPH_GAP;
      text += isHeading ? `\n### ${words}\n\n` : `${isApart ? '\n' : ''}${words}\n`;
    }
    index += Math.max(rows.length, 1);
  }
  return text.replaceAll(/\n{3,}/g, '\n\n').trim();
}

function toLines(pieces: Piece[]): Line[] {
  const lines: Line[] = [];
  let separator = '\n';
  for (const { str, transform, width, height, hasEOL } of pieces) {
    const [, skew, , , x = 0, y = 0] = transform;
    const line = lines.at(-1);
    const cell = line?.cells.at(-1);
    const next = { text: str, left: x, right: x + width };
    if (str.trim() === '') separator ||= str && ' ';
    else if (!line || !cell || separator === '\n') lines.push({ cells: [next], y, size: height });
    else {
      const isApart = !skew && x - cell.right > CELL_GAP * line.size;
      const isListMark = line.cells.length === 1 && LIST_MARK.test(cell.text);
      // Without a mark, 10⁶ would read as 106.
      const isRaised = !skew && !isApart && height < line.size * 0.85 && y - line.y > line.size * 0.2;
      if (height > line.size) Object.assign(line, { y, size: height });
      const text = isRaised ? `^{${str}}` : str;
      if (isApart && !isListMark) line.cells.push(next);
      else Object.assign(cell, { text: cell.text + (isApart ? ' ' : separator) + text, right: next.right });
    }
    if (str.trim() !== '') separator = '';
    if (hasEOL) separator = '\n';
  }
  return lines;
}

/** The font size that most of the characters have. */
function usualSize(lines: Line[]): number {
  const counts = new Map<number, number>();
  for (const { size, cells } of lines)
    counts.set(size, (counts.get(size) ?? 0) + cells.reduce((sum, { text }) => sum + text.length, 0));
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0] ?? 0;
}

function tableAt(lines: Line[], start: number): Line[] {
  let end = start;
  while ((lines[end]?.cells.length ?? 0) > 1) end++;
  return lines.slice(start, end);
}

/** Cells that overlap from left to right share a column, so that an empty cell leaves its place empty. */
function toColumns(rows: Line[]): string[][] {
  const rightEdges: number[] = [];
  const fullest = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  // A cell that spans columns would merge them, so rows with fewer cells than most are left out of this.
  const usual = rows.filter(({ cells }) => cells.length >= fullest - 1).flatMap(({ cells }) => cells);
  for (const { left, right } of usual.sort((a, b) => a.left - b.left)) {
    const edge = rightEdges.at(-1) ?? -Infinity;
    if (left >= edge) rightEdges.push(right);
    else rightEdges[rightEdges.length - 1] = Math.max(edge, right);
  }
  return rows.map(({ cells }) => {
    const row: string[] = [];
    for (const { text, left } of cells)
      row[
        Math.max(
          row.length,
          rightEdges.findIndex((edge) => left < edge),
        )
      ] = text;
    return row;
  });
}
