import type { Database } from 'sql.js';
import type { Cell, Output } from './column.ts';
import { type Fates, record } from './fates.ts';
import { filledIn, Totals } from './layout.ts';

type Spooled = [number: number, isHidden: number, cells: (Cell | null)[]];

/** Makes t from the spooled rows, less totals and remarks, and counts its rows. One of more than `width` cells is noted. */
export function fill(
  database: Database,
  outputs: Output[],
  spool: Buffer[],
  fates: Fates,
  width: number,
): number {
  const hasHidden = fates.has('hidden');
  const quoted = outputs
    .map(({ name }) => `"${name.replaceAll('"', '""')}"`)
    .concat(hasHidden ? ['_hidden'] : []);
  // As REAL, a whole number does not divide as an integer.
  database.run(
    `CREATE TABLE t (${quoted.map((name, at) => `${name} ${outputs[at]?.type === 'number' ? 'REAL' : ''}`)}); BEGIN`,
  );
  const insert = database.prepare(
    `INSERT OR REPLACE INTO t (rowid, ${quoted}) VALUES (?${', ?'.repeat(quoted.length)})`,
  );
  const numeric = outputs.flatMap(({ type }, at) => (type === 'number' ? at : []));
  const numberFrom = new Map(numeric.map((at) => [outputs[at]?.from, at]));
  const isTyped = new Set(outputs.filter(({ type }) => type !== 'text').map(({ from }) => from));
  const sourceColumns = new Set(outputs.map(({ from }) => from)).size;
  const totals = new Totals();
  let count = 0;
  for (let chunk = spool.shift(); chunk; chunk = spool.shift()) {
    for (const [number, hidden, stored] of JSON.parse(chunk.toString()) as Spooled[]) {
      const cells = stored.map((cell) => cell ?? undefined);
      const values = outputs.map(({ from, read }) => read(cells[from]));
      const numbers = numeric.map((at) => values[at] as number | null);
      const labels = cells
        .filter(
          (cell, at) =>
            cell !== undefined && (!numberFrom.has(at) || values[numberFrom.get(at) as number] === null),
        )
        .map(String);
      const filled = filledIn({ cells });
      const isRemark =
        filled === 1 &&
        sourceColumns > 1 &&
        isTyped.has(cells.length - 1) &&
        outputs.every(({ type }, at) => type === 'text' || values[at] === null);
      const fate = isRemark
        ? 'remark'
        : numeric.length > 0 && totals.judge(labels, numbers, filled < sourceColumns);
      if (fate) record(fates, fate, number);
      if (fate === 'remark' || fate === 'total') continue;
      if (hidden) record(fates, 'hidden', number);
      if (cells.length > width) record(fates, 'wide', number);
      insert.run(hasHidden ? [number, ...values, hidden] : [number, ...values]);
      count++;
    }
  }
  insert.free();
  database.run('COMMIT');
  return count;
}
