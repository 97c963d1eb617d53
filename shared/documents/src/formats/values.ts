// A sheet's values as they are stored, for calculating. What a sheet shows is rounded.
import { DocumentError, type SheetValues, type ValueRow } from '../section.ts';
import type { Archive } from './archive.ts';
import { cellsOf, openWorkbook } from './office/workbook.ts';
import { MAX_COLUMNS, MAX_ROWS } from './sheet.ts';
import { childrenOf, elementsIn, isTrue, streamElements, type XmlElement } from './xml.ts';

function choose<Sheet extends { name: string; isHidden?: boolean }>(
  sheets: Sheet[],
  wanted: string | undefined,
): Sheet {
  const folded = (name: string) => name.normalize().trim().toLowerCase();
  const sheet = wanted
    ? sheets.find(({ name }) => folded(name) === folded(wanted))
    : (sheets.find(({ isHidden }) => !isHidden) ?? sheets[0]);
  if (sheet) return sheet;
  const names = sheets.map(({ name }) => JSON.stringify(name)).join(', ');
  throw new DocumentError('unsupported', `has no sheet ${JSON.stringify(wanted)}. Choose one of ${names}.`);
}

export async function xlsxValues(
  archive: Archive,
  mainPart: string,
  wanted: string | undefined,
): Promise<SheetValues> {
  const { sheets, storedIn } = await openWorkbook(archive, mainPart);
  const { name, part } = choose(sheets, wanted);
  async function* batches(): AsyncGenerator<ValueRow[]> {
    let number = 0;
    for await (const rows of streamElements(await archive.stream(part), ['row'])) {
      yield rows.map((row) => {
        number = Number(row.attributes.r ?? number + 1);
        return { number, isHidden: isTrue(row.attributes.hidden), cells: cellsOf(row).map(storedIn) };
      });
    }
  }
  return { name, names: sheets.map((sheet) => sheet.name), batches: batches() };
}

const spacedText = (node: XmlElement | string): string =>
  typeof node === 'string'
    ? node
    : /^(s|tab|line-break)$/.test(node.name)
      ? ' '
      : node.children.map(spacedText).join('');

function odsValueOf(cell: XmlElement): string | number {
  const { ':value': value, ':date-value': date, ':formula': formula } = cell.attributes;
  const text = childrenOf(cell, 'p').map(spacedText).join('\n');
  if (value !== undefined && !text.startsWith('#')) return Number(value);
  return (
    date?.replace('T', ' ') ??
    (text || (formula && !cell.attributes[':value-type'] ? `${formula} [not calculated]` : ''))
  );
}

export async function odsValues(
  archive: Archive,
  _: string,
  wanted: string | undefined,
): Promise<SheetValues> {
  const read = async (names: string[]) =>
    streamElements(await archive.stream('content.xml'), names, ['table']);
  const sheets: { name: string }[] = [];
  for await (const tables of await read([]))
    sheets.push(...tables.map(({ attributes }) => ({ name: attributes[':name'] ?? '' })));
  const { name } = choose(sheets, wanted);
  async function* batches(): AsyncGenerator<ValueRow[]> {
    let [isWanted, number] = [false, 0];
    for await (const elements of await read(['table-row'])) {
      for (const element of elements) {
        const {
          ':name': table,
          ':visibility': visibility = 'visible',
          ':number-rows-repeated': repeats = 1,
        } = element.attributes;
        if (element.name === 'table') isWanted = table === name;
        if (element.name === 'table' || !isWanted) continue;
        const cells: ValueRow['cells'] = [];
        let column = 0;
        for (const cell of elementsIn(element)) {
          const [value, end] = [
            odsValueOf(cell),
            Math.min(column + Number(cell.attributes[':number-columns-repeated'] ?? 1), MAX_COLUMNS),
          ];
          for (; value !== '' && column < end; column++) cells[column] = value;
          column = end;
        }
        const length = cells.length > 0 ? Math.min(Number(repeats), MAX_ROWS) : 0;
        yield Array.from({ length }, (_, step) => ({
          number: number + step + 1,
          isHidden: visibility !== 'visible',
          cells,
        }));
        number += Number(repeats);
      }
    }
  }
  return { name, names: sheets.map((sheet) => sheet.name), batches: batches() };
}
