import TurndownService from 'turndown';
import { joinBlocks, marked, picture, STRUCK } from './marks.ts';
import { table, widthOf } from './table.ts';

/** What is used of the library's DOM, which has no types here. */
interface Node {
  childNodes: ArrayLike<Node>;
  nodeName: string;
}

const childrenNamed = (node: Node, name: RegExp): Node[] =>
  Array.from(node.childNodes).filter((child) => name.test(child.nodeName));
const attribute = (node: unknown, name: string): string | null =>
  (node as { getAttribute(name: string): string | null }).getAttribute(name);
const spanOf = (cell: Node, name: string): number => Math.min(Number(attribute(cell, name)) || 1, 100);

/** HTML as Markdown. Text is not escaped, so that a search finds it as it was written. `memberOf` names a picture's file. */
export function toMarkdown(html: string, memberOf?: (source: string) => string | undefined): string {
  const service = new TurndownService({
    headingStyle: 'atx',
    bulletListMarker: '-',
    codeBlockStyle: 'fenced',
    emDelimiter: '*',
    br: '',
  });
  service.escape = (text) => text;
  service.remove(['script', 'style', 'title']);
  service.addRule('image', {
    filter: 'img',
    replacement(_, node) {
      const source = node.getAttribute('src') ?? '';
      const isInside = source && !/^(https?|data):/.test(source);
      return picture(node.getAttribute('alt') ?? '', isInside ? memberOf?.(source) : undefined);
    },
  });
  service.addRule('struck', {
    filter: ({ nodeName }) => /^(S|DEL|STRIKE)$/.test(nodeName),
    replacement: (text) => marked(text, STRUCK),
  });
  service.addRule('raised', {
    filter: ['sup', 'sub'],
    replacement: (text, { nodeName }) =>
      /^\[/.test(text) ? text : `${nodeName === 'SUP' ? '^' : '_'}{${text}}`,
  });
  service.addRule('link inside', {
    filter: (node) => node.nodeName === 'A' && !/^\w+:/.test(node.getAttribute('href') ?? ''),
    replacement: (text) => text.replace(/^[↑↩]\ufe0e?$/, '').replace(/^\d+$/, '[$&]'),
  });
  service.addRule('item', {
    filter: 'li',
    replacement(text, node) {
      const list = node.parentNode;
      const first = Number((list && attribute(list, 'start')) ?? 1);
      const mark = list?.nodeName === 'OL' ? `${first + childrenNamed(list, /^LI$/).indexOf(node)}. ` : '- ';
      return `${mark}${text.trim().replaceAll(/\n+/g, `\n${' '.repeat(mark.length)}`)}\n`;
    },
  });
  // Cells are converted before their table, which puts them in their places.
  const cellTexts = new Map<Node, string>();
  service.addRule('cell', {
    filter: ['td', 'th'],
    replacement: (text, node) => cellTexts.set(node, text) && '',
  });
  service.addRule('table', {
    filter: 'table',
    replacement(caption, node) {
      const rows = childrenNamed(node, /^T(HEAD|BODY|FOOT)$/).flatMap((group) =>
        childrenNamed(group, /^TR$/),
      );
      const grid = gridOf(rows, cellTexts);
      // Messages are laid out with tables in tables, and with tables of one column.
      const isLayout = widthOf(grid) === 1 || grid.flat().some((text) => text.includes('| --- |'));
      return `\n\n${caption.trim()}\n\n${isLayout ? joinBlocks(grid.flat().map((text) => text.trim())) : table(grid)}\n\n`;
    },
  });
  return service.turndown(html).replace(/^\s*\n/, '');
}

/** A merged cell has its text in its first place, and leaves the others empty. */
function gridOf(rows: Node[], texts: Map<Node, string>): string[][] {
  const grid: string[][] = rows.map(() => []);
  for (const [top, row] of rows.entries()) {
    const places = grid[top] as string[];
    let left = 0;
    for (const cell of childrenNamed(row, /^T[DH]$/)) {
      while (places[left] !== undefined) left++;
      for (const covered of grid.slice(top, top + spanOf(cell, 'rowspan'))) {
        for (let step = 0; step < spanOf(cell, 'colspan'); step++) covered[left + step] = '';
      }
      places[left] = texts.get(cell) ?? '';
    }
  }
  return grid;
}
