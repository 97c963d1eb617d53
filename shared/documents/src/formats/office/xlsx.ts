import type { ReadOptions, Section } from '../../section.ts';
import type { Archive } from '../archive.ts';
import { comment, oneLine, sectionOf } from '../marks.ts';
import { marginText, type Row, sheetWriter } from '../sheet.ts';
import { childOf, childrenOf, findAll, isTrue, streamElements, textIn, type XmlElement } from '../xml.ts';
import { shapesIn } from './drawing.ts';
import { targetsOf } from './targets.ts';
import { cellsOf, columnOf, openWorkbook, richText } from './workbook.ts';

const MARGINS = ['odd', 'even', 'first'].flatMap((page) => [`${page}Header`, `${page}Footer`]);

export async function* readXlsx(
  archive: Archive,
  mainPart: string,
  { wants }: ReadOptions,
): AsyncGenerator<Section> {
  const { sheets, shown } = await openWorkbook(archive, mainPart);
  const people = (await archive.related(mainPart, 'person')).flatMap(({ xml }) => findAll(xml, 'person'));
  const names = new Map(people.map(({ attributes }) => [attributes.id, attributes.displayName]));

  for (const { name, isHidden, part } of sheets.filter(({ part }) => part)) {
    const sheet = sheetWriter(name, isHidden);
    if (wants?.(sheet.label) === false) continue;
    const remarks = await remarksOn(archive, part, names);
    const margins: string[] = [];
    let number = 0;
    const rowOf = (element: XmlElement): Row => {
      number = Number(element.attributes.r ?? number + 1);
      const row: Row = cellsOf(element).map(shown);
      for (const { column, text } of remarks.get(number) ?? []) row[column] = (row[column] ?? '') + text;
      remarks.delete(number);
      return row;
    };
    for await (const elements of streamElements(await archive.stream(part), ['row', ...MARGINS], ['col'])) {
      for (const element of elements) {
        const { hidden, min, max } = element.attributes;
        if (element.name === 'row') yield* sheet.add(rowOf(element), isTrue(hidden));
        else if (element.name !== 'col') margins.push(marginOf(element));
        else if (isTrue(hidden)) sheet.hideColumns(Number(min) - 1, Number(max));
      }
    }
    yield sheet.end();
    const onEmptyRows = [...remarks.values()].flat().map(({ cell, text }) => `${cell}:${text}`);
    yield* sectionOf(sheet.label, [...onEmptyRows, ...(await drawnOn(archive, part)), ...margins]);
  }
}

/** The comments and links of a sheet's cells, by row. */
async function remarksOn(archive: Archive, part: string, names: Map<string | undefined, string | undefined>) {
  const remarks = new Map<number, { cell: string; column: number; text: string }[]>();
  const add = ({ attributes: { ref: cell = 'A1' } }: XmlElement, text: string): void => {
    const row = Number(/\d+/.exec(cell)?.[0]);
    remarks.set(row, [
      ...(remarks.get(row) ?? []),
      { cell, column: Math.max(0, columnOf(cell.slice(0, 3))), text },
    ]);
  };
  const urls = new Map(
    (await archive.relationsOf(part))
      .filter(({ type }) => type === 'hyperlink')
      .map(({ id, target }) => [id, target]),
  );
  // Links are listed after the rows, so a sheet that has any is read twice.
  for await (const links of urls.size > 0 ? streamElements(await archive.stream(part), ['hyperlink']) : [])
    for (const link of links)
      if (urls.has(link.attributes[':id'] ?? '')) add(link, ` <${urls.get(link.attributes[':id'] ?? '')}>`);

  for (const { xml } of await archive.related(part, 'threadedComment', 'comments')) {
    for (const note of findAll(xml, 'threadedComment'))
      add(note, comment(names.get(note.attributes.personId), childrenOf(note, 'text').map(textIn).join('')));
    const authors = findAll(xml, 'author').map(textIn);
    for (const note of findAll(xml, 'comment')) {
      const author = authors[Number(note.attributes.authorId)];
      // A thread is stored again under such an author, for older versions of Excel.
      if (!author?.startsWith('tc={'))
        add(note, comment(author, childrenOf(note, 'text').map(richText).join('')));
    }
  }
  return remarks;
}

/** Text boxes, pictures, charts, check boxes and option buttons. */
async function drawnOn(archive: Archive, part: string): Promise<string[]> {
  const blocks: string[] = [];
  for (const drawing of await archive.related(part, 'drawing'))
    blocks.push(...shapesIn(drawing.xml, { targets: await targetsOf(archive, drawing.part) }));
  for (const { xml } of await archive.related(part, 'vmlDrawing')) {
    for (const shape of findAll(xml, 'shape')) {
      const control = childOf(shape, 'ClientData');
      if (!/^(Checkbox|Radio)$/.test(control?.attributes.ObjectType ?? '')) continue;
      const isTicked = childrenOf(shape, 'ClientData', 'Checked').some(
        (state) => textIn(state).trim() === '1',
      );
      blocks.push(`${isTicked ? '☒' : '☐'} ${oneLine(childrenOf(shape, 'textbox').map(textIn).join(' '))}`);
    }
  }
  return blocks;
}

function marginOf(margin: XmlElement): string {
  const text = marginText(textIn(margin));
  return text && `Page ${margin.name.endsWith('Header') ? 'header' : 'footer'}: ${text}`;
}
