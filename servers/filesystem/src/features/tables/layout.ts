// Which rows of a sheet are its table: people put titles above it, repeat its header, and add totals.
import type { ValueRow } from '@plumbline-mcp/documents';
import { dateIn, numberIn } from './cells.ts';
import type { Cell } from './column.ts';

/** The header is looked for among this many rows that are not empty. */
export const FIRST_ROWS = 60;

const TOTAL =
  '(?:(?:grand|sub|running)[- ]?)?(?:totals?|totaal|totale|sum|summe|suma|somme|gesamt(?:summe|betrag|ergebnis)?|zwischensumme|итого|всего|合计|合計|小計|总计)';
const [HAS_TOTAL, IS_TOTAL] = [
  new RegExp(`(?:^|\\s)${TOTAL}(?:$|[\\s:(])`, 'i'),
  new RegExp(`^${TOTAL}[\\s:]*$`, 'i'),
];

export const hasTotalLabel = (text: string): boolean => text.length < 60 && HAS_TOTAL.test(text);

const isDefined = (it: unknown) => it !== undefined;
export const filledIn = ({ cells }: Pick<ValueRow, 'cells'>): number =>
  cells.reduce<number>((count, cell) => count + Number(cell !== undefined), 0);

function kindOf(cell: Cell): 'empty' | 'text' | 'number' | 'period' {
  if (cell === undefined) return 'empty';
  if (/^(19|20)\d\d$/.test(String(cell)) || dateIn(String(cell)).some(isDefined)) return 'period';
  return typeof cell === 'number' || numberIn(cell).some(isDefined) ? 'number' : 'text';
}

/** Undefined if the table starts with data. */
export function headerIn(rows: ValueRow[]): ValueRow | undefined {
  const widths = rows.map(filledIn).sort((a, b) => a - b);
  const usual = widths[Math.floor(widths.length * 0.7)] ?? 0;
  const kinds = rows.map(({ cells }) => Array.from(cells, kindOf));
  // Years and months may head columns of other numbers.
  const mayBeHeader = (at: number) =>
    kinds[at]?.every(
      (kind, column) => kind !== 'number' && (kind !== 'period' || kinds[at + 1]?.[column] === 'number'),
    );
  const isData = (row: ValueRow, at: number) =>
    !mayBeHeader(at) && filledIn(row) > usual * 0.7 && !String(row.cells[0]).endsWith(':');
  const firstData = rows.findIndex(isData);
  const above = rows
    .slice(0, firstData < 0 ? 10 : firstData)
    .filter((row, at) => mayBeHeader(at) && filledIn(row) * 2 >= usual);
  const widest = above.filter((row) => filledIn(row) === Math.max(...above.map(filledIn)));
  // Lines such as "Account, Savings" are set apart from the header by an empty row, or end in a colon.
  const named = widest.filter(({ cells }) => !String(cells[0]).endsWith(':'));
  return (
    (firstData > 0 && named.findLast(({ number }) => !named.some((it) => it.number === number - 1))) ||
    (named[0] ?? widest[0])
  );
}

/** Knows a row of totals by its label, or because it holds the sum of the rows above. */
export class Totals {
  readonly #all: number[] = [];
  #group: number[] = [];
  #rows = 0;

  /** `numbers` are the row's values in columns of numbers. `doubtful` is a row such as "Total Energies", which is counted. */
  judge(labels: string[], numbers: (number | null)[], isSparse: boolean): 'total' | 'doubtful' | undefined {
    const isLabelled = labels.some(hasTotalLabel);
    const isNamedTotal = isLabelled && labels.some((label) => IS_TOTAL.test(label));
    const isSumOf = (sums: number[]) => (value: number | null, at: number) =>
      value !== null && value !== 0 && Math.abs(value - (sums[at] ?? 0)) < 0.011;
    const sums = [this.#all, this.#group];
    // Without a label, every number must be a sum: 3 is one in any column that counts 1, 2, 3.
    const isTotal = isLabelled
      ? (isNamedTotal && labels.length === 1) ||
        ((isNamedTotal || isSparse || labels.length === 1) && sums.some((it) => numbers.some(isSumOf(it))))
      : labels.length === 0 &&
        isSparse &&
        this.#rows > 1 &&
        sums.some(
          (it) => numbers.some(Boolean) && numbers.every((value, at) => !value || isSumOf(it)(value, at)),
        );
    if (isTotal) {
      this.#group = [];
      return 'total';
    }
    this.#rows++;
    for (let at = 0; at < numbers.length; at++) {
      this.#all[at] = (this.#all[at] ?? 0) + (numbers[at] ?? 0);
      this.#group[at] = (this.#group[at] ?? 0) + (numbers[at] ?? 0);
    }
    return isLabelled && (isNamedTotal || isSparse || labels.length === 1) ? 'doubtful' : undefined;
  }
}
