import type { Archive } from '../archive.ts';
import { inFont, joinSpans, LOWERED, marked, marksOf, RAISED, STRUCK } from '../marks.ts';
import { MAX_COLUMNS } from '../sheet.ts';
import {
  childOf,
  childrenOf,
  elementsIn,
  findAll,
  isTrue,
  streamElements,
  switchAt,
  textIn,
  valueAt,
  type XmlElement,
} from '../xml.ts';
import { BUILT_IN_FORMATS, formatterFor, isoFormatterFor } from './number-formats.ts';

export type Workbook = Awaited<ReturnType<typeof openWorkbook>>;

/** The sheets of an .xlsx, and what their cells show. */
export async function openWorkbook(archive: Archive, mainPart: string) {
  const [workbook, relations] = [await archive.xml(mainPart), await archive.relationsOf(mainPart)];
  const settingOf = (name: string) => findAll(workbook, name)[0]?.attributes ?? {};
  const [styles] = await archive.related(mainPart, 'styles');
  const cellStyles = styles ? cellStylesIn(styles.xml, isTrue(settingOf('workbookPr').date1904)) : [];
  const plain = { format: formatterFor(undefined, false), font: undefined };
  // A program that writes formulas without calculating them stores nothing, or stores 0 and asks Excel to calculate.
  const isUncalculated = isTrue(settingOf('calcPr').fullCalcOnLoad);
  const stringsPart = relations.find(({ type }) => type === 'sharedStrings')?.target;
  const strings: string[] = [];
  for await (const items of stringsPart ? streamElements(await archive.stream(stringsPart), ['si']) : [])
    strings.push(...items.map(richText));

  function shown(cell: XmlElement): string {
    const { t: type = 'n', s: style = 0 } = cell.attributes;
    const [stored, inline, formula] = [childOf(cell, 'v'), childOf(cell, 'is'), childOf(cell, 'f')];
    const value = stored ? textIn(stored) : '';
    if (formula && !inline && type !== 'str' && (value === '' || (isUncalculated && Number(value) === 0)))
      return `=${textIn(formula) || '…'} [not calculated]`;
    const { format, font } = cellStyles[Number(style)] ?? plain;
    let text = inline ? format(richText(inline)) : type === 'str' ? format(value) : value;
    if (type === 's') text = format(strings[Number(value)] ?? '');
    if (type === 'b') text = value === '1' ? 'TRUE' : 'FALSE';
    // A format such as `;;;` shows nothing.
    if (type === 'n' && value !== '') text = format(Number(value)).trim() || `[Hidden: ${value}]`;
    if (!font) return text;
    text = inFont(valueAt(font, 'name'), text);
    return switchAt(font, 'strike') && !text.includes(STRUCK[0]) ? marked(text, STRUCK) : text;
  }

  /** A number with all its digits, a date or time as ISO text, or else what is shown. */
  function storedIn(cell: XmlElement): string | number {
    const { t: type = 'n', s: style = 0 } = cell.attributes;
    const stored = type === 'n' && childOf(cell, 'v');
    const value = stored ? Number.parseFloat(textIn(stored)) : Number.NaN;
    if (Number.isNaN(value) || (value === 0 && isUncalculated && childOf(cell, 'f'))) return shown(cell);
    return cellStyles[Number(style)]?.asIso?.(value).replace(/ 00:00:00$/, '') ?? value;
  }

  const sheets = findAll(workbook, 'sheet').map(({ attributes }) => ({
    name: attributes.name ?? '',
    isHidden: /hidden/i.test(attributes.state ?? ''),
    part: relations.find(({ id }) => id === attributes[':id'])?.target ?? '',
  }));
  return { sheets, shown, storedIn };
}

/** The cells of a `row` element by column, with holes. */
export function cellsOf(row: XmlElement): XmlElement[] {
  const cells: XmlElement[] = [];
  let column = -1;
  for (const cell of row.children) {
    if (typeof cell === 'string' || cell.name !== 'c') continue;
    column = cell.attributes.r ? columnOf(cell.attributes.r) : column + 1;
    if (column < MAX_COLUMNS) cells[column] = cell;
  }
  return cells;
}

/** 27 for `AB12`. */
export function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) column = column * 26 + reference.charCodeAt(at) - 64;
  return column - 1;
}

/** Without the phonetic runs of Japanese text. `_x000D_` is how a control character is stored. */
export function richText(item: XmlElement): string {
  const spans = elementsIn(item).map((run) => {
    const [text, font] = [
      run.name === 'r' ? childOf(run, 't') : run.name === 't' && run,
      childOf(run, 'rPr'),
    ];
    const position = valueAt(font, 'vertAlign');
    return {
      text: text ? inFont(valueAt(font, 'rFont'), textIn(text)) : '',
      marks: marksOf(
        switchAt(font, 'strike') && STRUCK,
        position === 'superscript' && RAISED,
        position === 'subscript' && LOWERED,
      ),
    };
  });
  return joinSpans(spans).replaceAll(/_x([\dA-F]{4})_/g, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}

/** A style's font is kept only if it changes what the text says. */
function cellStylesIn(styles: XmlElement, isFrom1904: boolean) {
  const own = childrenOf(styles, 'styleSheet', 'numFmts', 'numFmt').map(({ attributes }) => [
    attributes.numFmtId,
    attributes.formatCode,
  ]);
  const codes: Record<string, string> = { ...BUILT_IN_FORMATS, ...Object.fromEntries(own) };
  const fonts = childrenOf(styles, 'styleSheet', 'fonts', 'font').map((font) =>
    switchAt(font, 'strike') || inFont(valueAt(font, 'name'), 'a') !== 'a' ? font : undefined,
  );
  return childrenOf(styles, 'styleSheet', 'cellXfs', 'xf').map(({ attributes }) => ({
    format: formatterFor(codes[attributes.numFmtId ?? ''], isFrom1904),
    asIso: isoFormatterFor(codes[attributes.numFmtId ?? ''], isFrom1904),
    font: fonts[Number(attributes.fontId)],
  }));
}
