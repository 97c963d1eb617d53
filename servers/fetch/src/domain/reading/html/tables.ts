import { type Element, isTag } from 'domhandler';
import { attribute, find, named, outermost } from './dom.ts';

const MAX_COLSPAN = 100;
const MAX_REPEATED = 200;

/** Undefined for a table that only lays out a page. `converted` has the Markdown of its cells and its caption. */
export function pipeTable(table: Element, converted: Map<Element, string>): string | undefined {
  const rows = outermost(table, named(/^tr$/)).map((row) =>
    row.children.filter(isTag).filter(named(/^t[dh]$/)),
  );
  if (isLayout(table, rows)) return undefined;
  const grid = gridOf(rows, converted);
  const width = grid.reduce((widest, row) => Math.max(widest, row.length), 0);
  const line = (row: string[]) =>
    `| ${Array.from({ length: width }, (_, at) => row[at] ?? '').join(' | ')} |`;
  const lines = grid.toSpliced(1, 0, Array(width).fill('---')).map(line);
  const caption = table.children.filter(isTag).find(named(/^caption$/));
  return (caption ? `${converted.get(caption) ?? ''}\n\n` : '') + lines.join('\n');
}

function isLayout(table: Element, rows: Element[][]): boolean {
  if (/^(presentation|none)$/.test(attribute(table, 'role'))) return true;
  if (rows.some((cells) => cells.some(named(/^th$/)))) return false;
  return find(table, named(/^(table|pre|h[1-6])$/)) !== undefined || rows.every((cells) => cells.length < 2);
}

/** A cell that spans rows is repeated in each, so that every row reads alone. */
function gridOf(allRows: Element[][], converted: Map<Element, string>): string[][] {
  const rows = allRows.filter((cells) => cells.length > 0);
  const grid = rows.map((): string[] => []);
  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const cell of cells) {
      while (grid[top]?.[left] !== undefined) left++;
      const text = cellText(converted.get(cell) ?? '');
      const width = Math.min(spanOf(cell, 'colspan'), MAX_COLSPAN);
      for (const [down, row] of grid.slice(top, top + spanOf(cell, 'rowspan')).entries()) {
        row[left] = down === 0 || text.length <= MAX_REPEATED ? text : '';
        for (let across = 1; across < width; across++) row[left + across] = '';
      }
      left += width;
    }
  }
  return grid;
}

const spanOf = (cell: Element, name: string) => Math.max(1, Number.parseInt(attribute(cell, name), 10) || 1);

function cellText(markdown: string): string {
  const lines = markdown.split('\n').flatMap((line) => line.trim() || []);
  return lines.join('<br>').replaceAll('|', '\\|');
}
