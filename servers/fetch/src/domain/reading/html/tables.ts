import type TurndownService from 'turndown';
import { attribute, childrenOf, named, outermost } from './dom.ts';

const MAX_COLSPAN = 100;
const MAX_REPEATED = 200;

const isCell = named(/^t[dh]$/);
const block = (content: string): string => `\n\n${content}\n\n`;

/** Writes tables of data as pipe tables, and tables that only lay out a page as the blocks in them. */
export function addTableRules(service: TurndownService): void {
  const converted = new WeakMap<Element, string>();
  service.addRule('cell', {
    filter: ['td', 'th', 'caption'],
    replacement(content, cell) {
      converted.set(cell, content.trim());
      return block(content);
    },
  });
  service.addRule('table', {
    filter: 'table',
    replacement(content, table) {
      const rows = outermost(table, named(/^tr$/)).map((row) => childrenOf(row).filter(isCell));
      if (isLayout(table, rows)) return block(content);
      const caption = childrenOf(table).find(named(/^caption$/));
      const lines = pipeTable(
        gridOf(
          rows.filter((cells) => cells.length > 0),
          (cell) => converted.get(cell) ?? '',
        ),
      );
      return block(caption ? `${converted.get(caption) ?? ''}\n\n${lines}` : lines);
    },
  });
}

function isLayout(table: Element, rows: Element[][]): boolean {
  if (/^(presentation|none)$/.test(attribute(table, 'role'))) return true;
  if (rows.some((cells) => cells.some(named(/^th$/)))) return false;
  const holdsBlocks = outermost(table, named(/^(table|pre|h[1-6])$/)).length > 0;
  return holdsBlocks || rows.every((cells) => cells.length < 2);
}

/** A cell that spans rows is repeated in each, so that every row reads alone. */
function gridOf(rows: Element[][], markdownOf: (cell: Element) => string): string[][] {
  const grid = rows.map((): string[] => []);
  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const cell of cells) {
      while (grid[top]?.[left] !== undefined) left++;
      const text = cellText(markdownOf(cell));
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

const spanOf = (cell: Element, name: string): number =>
  Math.max(1, Number.parseInt(attribute(cell, name), 10) || 1);

function cellText(markdown: string): string {
  const lines = markdown.split('\n').map((line) => line.trim());
  // Nothing begins a list or a heading inside a cell, so "-5" needs no escape there.
  return lines
    .filter(Boolean)
    .join('<br>')
    .replace(/^\\([-+=>#])/, '$1')
    .replaceAll('|', '\\|');
}

function pipeTable(grid: string[][]): string {
  const width = grid.reduce((widest, row) => Math.max(widest, row.length), 0);
  const line = (row: string[]): string =>
    `| ${Array.from({ length: width }, (_, column) => row[column] ?? '').join(' | ')} |`;
  const [header = [], ...body] = grid;
  return [header, Array<string>(width).fill('---'), ...body].map(line).join('\n');
}
