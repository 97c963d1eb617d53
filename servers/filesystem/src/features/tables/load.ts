// A table is read twice: once to learn what its columns hold, and once to fill t.
import type { ValueRow } from '@plumbline-mcp/documents';
import { counted, excerpt, UserError } from '@plumbline-mcp/kit';
import type { Database } from 'sql.js';
import { type Cell, Column, wayShownBy } from './column.ts';
import { describeFates, type Fates, record } from './fates.ts';
import { fill } from './fill.ts';
import { FIRST_ROWS, filledIn, hasTotalLabel, headerIn } from './layout.ts';
import { rowsOf, type Source } from './rows.ts';

export interface Loaded {
  /** Their names and types, as text. */
  columns: string;
  notes: string[];
}

const MAX_COLUMNS = 600;

/** Excel writes `="00123"` to keep a code as text. */
const cleaned = (cell: Cell): Cell =>
  typeof cell === 'string' ? (cell.startsWith('="') ? cell.slice(2, -1) : cell).trim() || undefined : cell;

export async function load(
  database: Database,
  source: Source,
  progress: (rows: number) => void,
): Promise<Loaded> {
  const { batches, delimiter, notes } = await rowsOf(source);
  const columns: Column[] = [];
  const fates: Fates = new Map();
  /** The rows as JSON, which takes a fraction of the memory. */
  const spool: Buffer[] = [];
  let waiting: ValueRow[] = [];
  let header: ValueRow | null | undefined;

  function take(): void {
    if (header === undefined)
      header =
        (source.headerRow === undefined
          ? headerIn(waiting.slice(0, FIRST_ROWS))
          : waiting.find(({ number }) => number === source.headerRow)) ?? null;
    const { number: start = 0, cells: names = [] } = header ?? {};
    const rows = waiting.filter(({ number, cells }) => {
      const fate =
        number < start
          ? 'above'
          : header && number > start && names.every((name, at) => name === cells[at]) && 'repeated';
      if (fate) record(fates, fate, number);
      return number > start && !fate;
    });
    for (const { number, cells } of rows) {
      if (cells.length > MAX_COLUMNS)
        throw new UserError(
          `${source.path} has more than ${MAX_COLUMNS} columns. Save the ones that you need as a table of their own.`,
        );
      while (columns.length < cells.length) columns.push(new Column(names[columns.length]));
      // The label of a total, or a remark, says nothing of its column's type.
      const isAside = (cell: Cell) =>
        typeof cell === 'string' &&
        (hasTotalLabel(cell) || (names.length > 1 && filledIn({ cells }) === 1 && /\p{L}{4}/u.test(cell)));
      for (const [at, cell] of cells.entries())
        if (cell !== undefined) columns[at]?.add(cell, number, isAside);
    }
    spool.push(
      Buffer.from(
        JSON.stringify(rows.map(({ number, isHidden, cells }) => [number, Number(isHidden), cells])),
      ),
    );
    if (waiting.some(({ isHidden }) => isHidden)) fates.set('hidden', { count: 0, rows: [] });
    waiting = [];
  }

  for await (const batch of batches) {
    for (const row of batch) {
      const cells = row.cells.map(cleaned);
      cells.length = cells.findLastIndex((cell) => cell !== undefined) + 1;
      if (cells.length > 0) waiting.push({ ...row, cells });
    }
    const last = waiting.at(-1)?.number ?? 0;
    if (waiting.length < FIRST_ROWS || last < (source.headerRow ?? 0)) continue;
    take();
    progress(last);
  }
  take();
  if (source.headerRow && !header)
    throw new UserError(
      `Row ${source.headerRow} of ${source.path} is empty. Give another headerRow, or none.`,
    );

  const names = header?.cells ?? [];
  while (columns.length < names.length) columns.push(new Column(names[columns.length]));
  const shownBy = (type: 'number' | 'date') => wayShownBy(columns.map(({ tallies }) => tallies[type]));
  // Between commas, a point in a number marks its decimals.
  const isPlainCsv =
    delimiter === ',' && !columns.some(({ tallies }) => tallies.number.doubtful?.includes(','));
  const usual = { number: shownBy('number') ?? (isPlainCsv ? 0 : undefined), date: shownBy('date') } as const;
  const taken = new Set(['rowid', '_hidden']);
  const unique = (name: string): string =>
    taken.size < taken.add(name.toLowerCase()).size ? name : unique(`${name}_2`);
  const outputs = columns
    .flatMap((column, at) => {
      const name = excerpt(
        String(names[at] ?? `column${at + 1}`)
          .replaceAll(/\s+/g, ' ')
          .normalize(),
        100,
      );
      return names[at] === undefined && column.isEmpty ? [] : column.outputs(name, at, usual, notes);
    })
    .map((output) => ({ ...output, name: unique(output.name) }));
  if (outputs.length === 0)
    throw new UserError(
      `${source.path} has no rows here. ${notes.join(' ') || 'Check it with read_text_file.'}`,
    );

  const count = fill(database, outputs, spool, fates, header && delimiter ? names.length : Infinity);
  const start = header ? `Its header is row ${header.number}` : 'It has no header';
  return {
    columns: outputs.map(({ name, type }) => `"${name}" ${type}`).join(', '),
    notes: [
      `t has ${counted(count, 'row')}. ${start}, and rowid is a row's number in the file.`,
      ...describeFates(fates),
      ...notes,
    ],
  };
}
