import type { ReadOptions, Section } from '../../section.ts';
import type { Archive } from '../archive.ts';
import { joinBlocks, marked, oneLine, quoted, STRUCK, sectionOf } from '../marks.ts';
import { MAX_COLUMNS, MAX_ROWS, type Row, sheetWriter } from '../sheet.ts';
import { childrenOf, elementsIn, findAll, streamElements, type XmlElement } from '../xml.ts';
import { OpenText } from './text.ts';

async function openContent(archive: Archive) {
  const [text, content] = [await OpenText.of(archive), await archive.xml('content.xml')];
  const [body] = findAll(content, 'body');
  if (!body) throw new Error('it has no body');
  text.learn(content);
  return { text, body };
}

export async function* readOdt(archive: Archive): AsyncGenerator<Section> {
  const { text, body } = await openContent(archive);
  yield* sectionOf(undefined, text.blocksIn(body));
  yield* sectionOf('notes', text.footnotes);
  const pages = archive.entries.has('styles.xml')
    ? findAll(await archive.xml('styles.xml'), 'master-page')
    : [];
  const margins = pages.flatMap(elementsIn).flatMap((margin) => {
    const [kind, shown] = [
      /^(header|footer)/.exec(margin.name)?.[0],
      oneLine(text.blocksIn(margin).join(' ')),
    ];
    return kind && shown ? `Page ${kind}: ${shown}` : [];
  });
  yield* sectionOf('page header or footer', [...new Set(margins)]);
}

export async function* readOdp(archive: Archive): AsyncGenerator<Section> {
  const { text, body } = await openContent(archive);
  for (const [index, page] of findAll(body, 'page').entries()) {
    const isHidden = text.styled(page, 'drawing-page-properties', ':visibility') === 'hidden';
    const notes = joinBlocks(childrenOf(page, 'notes').flatMap((it) => text.blocksIn(it)));
    yield* sectionOf(`slide ${index + 1}`, [
      `## Slide ${index + 1}${isHidden ? ' (hidden)' : ''}`,
      ...text.blocksIn(page),
      ...(notes ? ['Speaker notes:', quoted(notes)] : []),
    ]);
  }
}

const repeatsOf = ({ attributes }: XmlElement, what: 'rows' | 'columns'): number =>
  Number(attributes[`:number-${what}-repeated`] ?? 1);

/** A cell holds its value as it is shown, so nothing needs formatting. */
export async function* readOds(archive: Archive, _: string, { wants }: ReadOptions): AsyncGenerator<Section> {
  const text = await OpenText.of(archive);
  let sheet = sheetWriter('');
  let [isWanted, column] = [false, 0];
  /** Charts, pictures and text boxes, which follow the sheet's table. */
  const drawn: string[] = [];
  const end = () => (isWanted ? [sheet.end(), ...sectionOf(sheet.label, drawn.splice(0))] : []);

  function cellsOf(element: XmlElement): Row {
    const row: Row = [];
    let at = 0;
    for (const cell of elementsIn(element)) {
      const blocksOf = (isKept: (name: string) => boolean) =>
        text.blocksIn({ ...cell, children: elementsIn(cell).filter(({ name }) => isKept(name)) });
      const formula = cell.attributes[':value-type'] ? undefined : cell.attributes[':formula'];
      const value =
        blocksOf((name) => name === 'p').join('\n') ||
        (formula ? `${formula.replace(/^\w+:/, '')} [not calculated]` : '');
      const isStruck =
        value && (text.styled(cell, 'text-properties', ':text-line-through-style') ?? 'none') !== 'none';
      const shown =
        (isStruck ? marked(value, STRUCK) : value) + blocksOf((name) => name === 'annotation').join('');
      drawn.push(...blocksOf((name) => name !== 'p' && name !== 'annotation'));
      const next = Math.min(at + repeatsOf(cell, 'columns'), MAX_COLUMNS);
      for (; shown !== '' && at < next; at++) row[at] = shown;
      at = next;
    }
    return row;
  }

  const whole = ['automatic-styles', 'forms', 'shapes', 'table-column', 'table-row'];
  for await (const elements of streamElements(await archive.stream('content.xml'), whole, ['table'])) {
    for (const element of elements) {
      const { name, attributes } = element;
      const isHidden = /^(collapse|filter)$/.test(attributes[':visibility'] ?? '');
      if (name === 'table') {
        yield* end();
        sheet = sheetWriter(
          attributes[':name'] ?? '',
          text.styled(element, 'table-properties', ':display') === 'false',
        );
        [isWanted, column] = [wants?.(sheet.label) !== false, 0];
      } else if (name === 'automatic-styles' || name === 'forms') text.learn(element);
      else if (!isWanted) continue;
      else if (name === 'shapes') drawn.push(...text.blocksIn(element));
      else if (name === 'table-column') {
        if (isHidden) sheet.hideColumns(column, column + repeatsOf(element, 'columns'));
        column += repeatsOf(element, 'columns');
      } else {
        const row = cellsOf(element);
        for (let left = row.length > 0 ? Math.min(repeatsOf(element, 'rows'), MAX_ROWS) : 0; left > 0; left--)
          yield* sheet.add(row, isHidden);
      }
    }
  }
  yield* end();
}
