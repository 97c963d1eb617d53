import type { Section } from '../section.ts';
import { oneLine } from './marks.ts';
import { table, tableRow, widthOf } from './table.ts';

/** A row's cells by column, with holes for the empty ones. */
export type Row = (string | undefined)[];

/** The table's header is as wide as the widest of this many rows. */
const FIRST_ROWS = 200;

/** A sheet's size. OpenDocument files say that an empty cell repeats up to there. */
export const [MAX_ROWS, MAX_COLUMNS] = [1_048_576, 16_384];

/** Turns one sheet's rows into sections as they are read. Empty rows are left out. */
export function sheetWriter(name: string, isHidden = false) {
  const label = `sheet ${JSON.stringify(name)}`;
  const heading = `## Sheet: ${name}${isHidden ? ' (hidden)' : ''}\n\n`;
  const waiting: Row[] = [];
  /** Each is marked in its first cell that has text. */
  const hiddenColumns = new Set<number>();
  let width: number | undefined;

  function flush(ending: string): Section {
    const rows = waiting.splice(0);
    if (width !== undefined)
      return { label, text: rows.map((row) => tableRow(row, width ?? 0)).join('') + ending };
    width = widthOf(rows);
    return { label, text: heading + (rows.length > 0 ? table(rows, width) : '[No cells.]\n') + ending };
  }

  return {
    label,
    hideColumns(from: number, to: number): void {
      for (let column = from; column < Math.min(to, MAX_COLUMNS); column++) hiddenColumns.add(column);
    },
    /** Gives a section once enough rows have come. */
    add(cells: Row, isHiddenRow = false): Section[] {
      const row = cells.slice(0, cells.findLastIndex(Boolean) + 1);
      if (row.length === 0) return [];
      for (let column = 0; hiddenColumns.size > 0 && column < row.length; column++)
        if (row[column] && hiddenColumns.delete(column)) row[column] = `[Hidden column] ${row[column]}`;
      if (isHiddenRow) row[0] = `[Hidden row] ${row[0] ?? ''}`;
      return waiting.push(row) >= FIRST_ROWS ? [flush('')] : [];
    },
    end: (): Section => flush('\n'),
  };
}

/** A page's header or footer without `&L`, `&P`, `&"Arial,Bold"` and Excel's other codes for a place, a field or a font. */
export function marginText(coded: string): string {
  const text = oneLine(
    coded.replaceAll(/&(&|"[^"]*"|K.{6}|\d+|[A-Z])/gi, (_, code) => (code === '&' ? '&' : ' ')),
  );
  return text === 'Page' ? '' : text;
}
