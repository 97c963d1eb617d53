import { format, isDateFormat } from 'numfmt';
import type { Section } from '../section.ts';
import type { Archive } from './archive.ts';
import { type Row, sheetWriter } from './sheet.ts';
import { childrenOf, findAll, streamElements, textIn, type XmlElement } from './xml.ts';

/** The formats that a file names only by number (ECMA-376, 18.8.30). Those that follow the reader's locale are ISO here. */
const BUILT_IN_FORMATS: Record<string, string> = {
  ...Object.fromEntries(
    [14, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58].map((id) => [id, 'yyyy-mm-dd']),
  ),
  ...{
    1: '0',
    2: '0.00',
    3: '#,##0',
    4: '#,##0.00',
    9: '0%',
    10: '0.00%',
    11: '0.00E+00',
    12: '# ?/?',
    13: '# ??/??',
  },
  ...{
    15: 'd-mmm-yy',
    16: 'd-mmm',
    17: 'mmm-yy',
    18: 'h:mm AM/PM',
    19: 'h:mm:ss AM/PM',
    20: 'h:mm',
    21: 'h:mm:ss',
  },
  ...{
    22: 'yyyy-mm-dd h:mm',
    32: 'h:mm',
    33: 'h:mm:ss',
    45: 'mm:ss',
    46: '[h]:mm:ss',
    47: 'mm:ss.0',
    48: '##0.0E+0',
  },
  ...{ 37: '#,##0;(#,##0)', 38: '#,##0;(#,##0)', 39: '#,##0.00;(#,##0.00)', 40: '#,##0.00;(#,##0.00)' },
};

/** Excel for the Mac once counted days from 1904. */
const DAYS_TO_1904 = 1462;
const MAX_COLUMNS = 16_384;

type Formatter = (value: number) => string;

export async function* readXlsx(archive: Archive, mainPart: string): AsyncGenerator<Section> {
  const [workbook, relations] = [await archive.xml(mainPart), await archive.relationsOf(mainPart)];
  const partOf = (type: string) => relations.find((relation) => relation.type === type)?.target;
  const [stylesPart, stringsPart] = [partOf('styles'), partOf('sharedStrings')];
  const isFrom1904 = /^(1|true)$/.test(findAll(workbook, 'workbookPr')[0]?.attributes.date1904 ?? '');
  const formatters = stylesPart ? formattersIn(await archive.xml(stylesPart), isFrom1904) : [];
  const strings: string[] = [];
  for await (const items of stringsPart ? streamElements(await archive.stream(stringsPart), ['si']) : [])
    strings.push(...items.map(richText));

  function shown(cell: XmlElement): string {
    const { t: type = 'n', s: style = 0 } = cell.attributes;
    const part = (name: string) =>
      cell.children.find((child) => typeof child !== 'string' && child.name === name) as
        | XmlElement
        | undefined;
    const [stored, inline] = [part('v'), part('is')];
    if (inline) return richText(inline);
    const value = stored ? textIn(stored) : '';
    // A program that writes formulas without computing them stores no value.
    if (value === '') return type !== 'str' && part('f') ? `=${textIn(part('f') as XmlElement)}` : '';
    if (type === 's') return strings[Number(value)] ?? '';
    if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE';
    return type === 'n' ? (formatters[Number(style)] ?? general)(Number(value)) : value;
  }

  for (const { attributes } of findAll(workbook, 'sheet')) {
    const sheet = sheetWriter(attributes.name ?? '', /hidden/i.test(attributes.state ?? ''));
    const part = relations.find(({ id }) => id === attributes[':id'])?.target ?? 'a sheet';
    for await (const rows of streamElements(await archive.stream(part), ['row'])) {
      yield* rows.flatMap((row) => sheet.add(cellsOf(row, shown)));
    }
    yield sheet.end();
  }
}

function cellsOf({ children }: XmlElement, shown: (cell: XmlElement) => string): Row {
  const row: Row = [];
  let column = -1;
  for (const cell of children) {
    if (typeof cell === 'string' || cell.name !== 'c') continue;
    column = cell.attributes.r ? columnOf(cell.attributes.r) : column + 1;
    const text = shown(cell);
    if (text !== '' && column < MAX_COLUMNS) row[column] = text;
  }
  return row;
}

/** 27 for `AB12`. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) column = column * 26 + reference.charCodeAt(at) - 64;
  return column - 1;
}

/** Without the phonetic runs of Japanese text. `_x000D_` is how a control character is stored. */
function richText(item: XmlElement): string {
  const text = [...childrenOf(item, 't'), ...childrenOf(item, 'r', 't')].map(textIn).join('');
  return text.replaceAll(/_x([\dA-F]{4})_/g, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}

/** All 15 digits that a sheet keeps. A narrow column would show a long number as 1.23E+13, and lose an id. */
const general: Formatter = (value) => String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));

/** One for each cell style. */
function formattersIn(styles: XmlElement, isFrom1904: boolean): Formatter[] {
  const own = childrenOf(styles, 'styleSheet', 'numFmts', 'numFmt').map(({ attributes }) => [
    attributes.numFmtId,
    attributes.formatCode,
  ]);
  const codes: Record<string, string> = { ...BUILT_IN_FORMATS, ...Object.fromEntries(own) };
  return childrenOf(styles, 'styleSheet', 'cellXfs', 'xf').map(({ attributes }) => {
    const code = codes[attributes.numFmtId ?? ''];
    if (!code || /^(general|@)$/i.test(code)) return general;
    const shift =
      isFrom1904 && isDateFormat(code) && /[dy]/i.test(code.replaceAll(/\[.*?\]/g, '')) ? DAYS_TO_1904 : 0;
    // Formatting is slow, and a column of dates or prices repeats itself.
    const known = new Map<number, string>();
    return (value) => {
      const text =
        known.get(value) ??
        format(code, value + shift, { throws: false, nbsp: false, invalid: general(value) });
      if (known.size < 10_000) known.set(value, text);
      return text;
    };
  });
}
