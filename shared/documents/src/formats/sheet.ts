import type { Section } from '../section.ts';
import { table, tableRow, widthOf } from './table.ts';

/** A row's cells by column, with holes for the empty ones. */
export type Row = (string | undefined)[];

/** The table's header is as wide as the widest of this many rows. */
const FIRST_ROWS = 200;

/** Turns one sheet's rows into sections as they are read. Empty rows are left out. */
export function sheetWriter(name: string, isHidden = false) {
  const label = `sheet ${JSON.stringify(name)}`;
  const heading = `## Sheet: ${name}${isHidden ? ' (hidden)' : ''}\n\n`;
  const waiting: Row[] = [];
  let width: number | undefined;

  function flush(ending: string): Section {
    const rows = waiting.splice(0);
    if (width !== undefined)
      return { label, text: rows.map((row) => tableRow(row, width ?? 0)).join('') + ending };
    width = widthOf(rows);
    return { label, text: heading + (rows.length > 0 ? table(rows, width) : '[Empty.]\n') + ending };
  }

  return {
    /** Gives a section once enough rows have come. */
    add: (row: Row): Section[] => (row.length > 0 && waiting.push(row) >= FIRST_ROWS ? [flush('')] : []),
    end: (): Section => flush('\n'),
  };
}
