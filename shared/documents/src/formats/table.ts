/** One row of a Markdown table, padded to `width` cells. */
export function tableRow(cells: (string | undefined)[], width: number): string {
  const shown = Array.from({ length: Math.max(width, cells.length) }, (_, index) =>
    (cells[index] ?? '')
      .trim()
      .replaceAll('|', '\\|')
      .replaceAll(/\s*\n\s*/g, '<br>'),
  );
  return `| ${shown.join(' | ')} |\n`;
}

export const widthOf = (rows: unknown[][]): number =>
  rows.reduce((most, { length }) => Math.max(most, length), 1);

/** Markdown has no table without a header, so the first row is that. */
export function table(
  [header = [], ...rows]: (string | undefined)[][],
  width = widthOf([header, ...rows]),
): string {
  return [header, Array(width).fill('---'), ...rows].map((cells) => tableRow(cells, width)).join('');
}
