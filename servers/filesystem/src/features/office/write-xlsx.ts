import { UserError } from '@plumbline-mcp/kit';
import writeExcelFile, { type CellObject } from 'write-excel-file/node';
import { parseMarkdown } from './markdown.ts';

/** Excel's own limits. */
const [MAX_NAME, MAX_CELL_CHARS, MAX_DIGITS] = [31, 32_767, 15];

/** A leading zero or plus marks a code or a telephone number, which stays text. */
const NUMBER = /^(-?)([$€£¥]?)(0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(\.\d+)?(%| ?€)?$/;
const DATE = /^(19|[2-9]\d)\d\d-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?$/;

/** In a format that shows the value as it was written. */
function typed(text: string): CellObject | undefined {
  const [, sign, currency, whole = '', fraction = '', unit = ''] = NUMBER.exec(text) ?? [];
  const digits = whole.replaceAll(',', '') + fraction;
  if (whole && digits.replace('.', '').length <= MAX_DIGITS) {
    const shape = (whole.includes(',') ? '#,##0' : '0') + fraction.replaceAll(/\d/g, '0');
    const format = (currency ? `"${currency}"` : '') + shape + (unit.includes('€') ? `"${unit}"` : unit);
    return { type: Number, value: Number(`${sign}${digits}${unit === '%' ? 'e-2' : ''}`), format };
  }
  const iso = text.replace(' ', 'T');
  const date = DATE.test(text) ? new Date(`${iso}Z`) : undefined;
  // Excel counts a 29 February 1900, and so is a day off before that.
  if (!date?.toJSON()?.startsWith(iso) || text < '1900-03') return undefined;
  return { type: Date, value: date, format: 'yyyy-mm-dd hh:mm:ss'.slice(0, text.length) };
}

/** Marks count only around a whole cell, so that `=A1*B1*C1` keeps its stars. Backticks make a number text. */
function cellOf(source: string, isHeader = false): CellObject {
  const bold = /^\*\*([^*]+)\*\*$/.exec(source)?.[1];
  const code = /^`([^`]+)`$/.exec(bold ?? source)?.[1];
  const text =
    code ?? (bold ?? source).replaceAll(/<br\s*\/?>/gi, '\n').replace(/^\[([^\]]+)\]\((\S+)\)$/, '$1 ($2)');
  if (text.length > MAX_CELL_CHARS)
    throw new UserError(`A cell has more than Excel's ${MAX_CELL_CHARS} characters. Split it.`);
  const value = (!code && !isHeader && typed(text)) || {
    type: String,
    value: text,
    wrap: text.includes('\n'),
  };
  return isHeader || bold ? { ...value, fontWeight: 'bold' } : value;
}

/** A sheet for each table, named by the heading above it. Other text goes on a last sheet, so that none is lost. */
export async function writeXlsx(markdown: string) {
  const sheets: {
    sheet: string;
    data: CellObject[][];
    columns: { width: number }[];
    stickyRowsCount: number;
  }[] = [];
  const notes: string[] = [];
  let heading: string | undefined;

  function add(title: string, rows: string[][]): void {
    const base =
      title
        .replace(/^Sheet: /, '')
        .replaceAll(/[\\/?*[\]:]/g, ' ')
        .replaceAll(/^[' ]+|[' ]+$/g, '') || 'Sheet';
    const isTaken = (name: string) => sheets.some(({ sheet }) => sheet.toLowerCase() === name.toLowerCase());
    let sheet = base.slice(0, MAX_NAME).replace(/['\p{Surrogate}]$/u, '');
    for (let count = 2; isTaken(sheet); count++) sheet = `${base.slice(0, MAX_NAME - 5)} ${count}`;
    if (base.length > MAX_NAME) notes.push(title);
    const widthOf = (column: number) =>
      rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 8);
    const columns = (rows[0] ?? []).map((_, column) => ({ width: Math.min(widthOf(column) + 2, 60) }));
    sheets.push({
      sheet,
      columns,
      stickyRowsCount: 1,
      data: rows.map((row, at) => row.map((text) => cellOf(text, at === 0))),
    });
  }

  for (const token of parseMarkdown(markdown)) {
    if (token.type === 'table') {
      add(
        heading ?? `Sheet${sheets.length + 1}`,
        [token.header, ...token.rows].map((row) => row.map(({ text }) => text)),
      );
      heading = undefined;
    } else if (token.type === 'heading') {
      if (heading) notes.push(heading);
      heading = token.text;
    } else notes.push(...token.raw.split('\n').filter((line) => line.trim()));
  }
  if (sheets.length === 0) {
    throw new UserError(
      'An .xlsx is made from Markdown tables, and the content has none, so nothing was written. Start each with a header, such as "| Item | Cost |\\n| --- | --- |", or write a .csv file.',
    );
  }
  if (heading) notes.push(heading);
  if (notes.length > 0)
    add(
      'Notes',
      ['Notes', ...notes].map((line) => [line]),
    );
  const names = sheets.map(({ sheet }) => JSON.stringify(sheet)).join(', ');
  return {
    bytes: await writeExcelFile(sheets).toBuffer(),
    notice: `Saved as a workbook with the sheets ${names}. Numbers and ISO dates are values; all else, formulas too, is text.`,
  };
}
