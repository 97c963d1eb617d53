import { counted, excerpt } from '@plumbline-mcp/kit';
import { currencyOf, dateIn, dayNumberIn, isCode, numberIn, type Readings } from './cells.ts';

export type Cell = string | number | undefined;
export type Value = string | number | null;

/** A column of the table t. */
export interface Output {
  name: string;
  type: 'number' | 'date' | 'text';
  /** The place of its cells in a row. */
  from: number;
  read(cell: Cell): Value;
}

const MAX_EXAMPLES = 5;
const MAX_REMEMBERED = 5000;
const NONE: Readings<never> = [undefined, undefined];
const AMBIGUITIES = {
  number: { endings: ['if_point', 'if_comma'], question: 'a point or a comma marks its decimals' },
  date: { endings: ['if_day_first', 'if_month_first'], question: 'the day or the month comes first' },
};

/** How many cells of a column are of one type, and how many of those can be read in only one of the two ways. */
class Tally {
  all = 0;
  readonly only: [number, number] = [0, 0];
  /** A cell that can be read in both, with different results. */
  doubtful: string | undefined;

  add(cell: Cell, [first, second]: Readings<Value>): boolean {
    if (first === undefined && second === undefined) return false;
    this.all++;
    if (second === undefined) this.only[0]++;
    else if (first === undefined) this.only[1]++;
    else if (first !== second) this.doubtful ??= String(cell);
    return true;
  }
}

function noteExample(examples: string[], cell: Cell, row: number): void {
  if (examples.length < MAX_EXAMPLES)
    examples.push(`${JSON.stringify(excerpt(String(cell), 40))} in row ${row}`);
}

/** Sees every cell of a column, and then says how to read them. */
export class Column {
  isEmpty = true;
  readonly tallies = { number: new Tally(), date: new Tally() };
  /** Most columns repeat themselves. */
  readonly #known = new Map<Cell, Record<'number' | 'date', Readings<Value>>>();
  readonly #currencies = new Set<string | undefined>();
  /** The first cells that are not of each type. */
  readonly #others = { number: [] as string[], date: [] as string[] };
  readonly #isNamedDate: boolean;
  #filled = 0;
  #codes = 0;

  constructor(heading: Cell) {
    this.#isNamedDate = /(^|[\s_])(date|datum|fecha|dato)($|[\s_])|日付|日期/i.test(String(heading));
  }

  #readingsOf(cell: Cell): Record<'number' | 'date', Readings<Value>> {
    const known = this.#known.get(cell);
    if (known) return known;
    const written = String(cell ?? '');
    const text = /[０-９]/.test(written) ? written.normalize('NFKC') : written;
    const mayBeValue = text.length <= 40 && /\d/.test(text);
    const day = this.#isNamedDate ? dayNumberIn(text) : undefined;
    const number: Readings<number> =
      day || !mayBeValue ? NONE : typeof cell === 'number' ? [cell, cell] : numberIn(text);
    const isNumber = (number[0] ?? number[1]) !== undefined;
    const date: Readings<string> = day ? [day, day] : isNumber || !mayBeValue ? NONE : dateIn(text);
    if (this.#known.size < MAX_REMEMBERED) this.#known.set(cell, { number, date });
    return { number, date };
  }

  /** A cell that `isAside` counts only if it is a number or a date. */
  add(cell: string | number, row: number, isAside: (cell: Cell) => boolean): void {
    const { number, date } = this.#readingsOf(cell);
    const [isNumber, isDate] = [this.tallies.number.add(cell, number), this.tallies.date.add(cell, date)];
    this.isEmpty = false;
    if (!isNumber && !isDate && isAside(cell)) return;
    this.#filled++;
    if (typeof cell === 'string' && isNumber) this.#currencies.add(currencyOf(cell));
    if (typeof cell === 'string' && !isNumber && isCode(cell)) this.#codes++;
    if (!isNumber) noteExample(this.#others.number, cell, row);
    if (!isDate) noteExample(this.#others.date, cell, row);
  }

  /** `usual` is the reading that the rest of the table has shown, if it has shown just one. */
  outputs(
    name: string,
    from: number,
    usual: Record<'number' | 'date', 0 | 1 | undefined>,
    notes: string[],
  ): Output[] {
    const text = (as: string): Output => ({
      name: as,
      type: 'text',
      from,
      read: (cell) => (cell === undefined ? null : String(cell)),
    });
    const type = (['number', 'date'] as const).find(
      (it) => this.tallies[it].all * 2 >= Math.max(this.#filled, 1),
    );
    if (!type || this.#codes > 0) {
      if (this.tallies.number.all > 0 && this.#codes === 0)
        notes.push(
          `"${name}" is text, since only ${this.tallies.number.all} of its ${this.#filled} cells are numbers. A sum of it would be wrong.`,
        );
      return [text(name)];
    }
    const { all, only, doubtful } = this.tallies[type];
    const reading = (as: string, way: 0 | 1): Output => ({
      name: as,
      type,
      from,
      read: (cell) => {
        const readings = this.#readingsOf(cell)[type];
        return readings[way] ?? readings[1 - way] ?? null;
      },
    });
    const currencies = [...this.#currencies].filter(Boolean);
    if (currencies.length > 1)
      notes.push(
        `"${name}" mixes ${currencies.join(', ')}, so do not add it up as it is. "${name}_text" has the signs.`,
      );
    if (all < this.#filled)
      notes.push(
        `"${name}" is NULL for ${counted(this.#filled - all, 'cell')} that held no ${type}: ${this.#others[type].join(', ')}. "${name}_text" has them.`,
      );
    const written = all < this.#filled || currencies.length > 1 ? [text(`${name}_text`)] : [];
    const way = !doubtful ? 0 : only[0] + only[1] === 0 ? usual[type] : wayShownBy([this.tallies[type]]);
    if (way !== undefined) return [reading(name, way), ...written];

    const { endings, question } = AMBIGUITIES[type];
    const names = endings.map((ending) => `${name}_${ending}`);
    notes.push(
      `"${name}" is ambiguous: in ${JSON.stringify(doubtful)}, nothing shows whether ${question}. Ask the user, then use "${names.join('" or "')}".`,
    );
    // SQLite would add up numbers that are text, and wrongly.
    return [
      ...(type === 'date' ? [text(name)] : []),
      ...names.map((as, index) => reading(as, index as 0 | 1)),
      ...written,
    ];
  }
}

export function wayShownBy(tallies: Tally[]): 0 | 1 | undefined {
  const [first, second] = [0, 1].map((way) => tallies.some(({ only }) => only[way]));
  return first === second ? undefined : first ? 0 : 1;
}
