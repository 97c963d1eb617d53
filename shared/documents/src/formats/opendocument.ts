import type { Section } from '../section.ts';
import type { Archive } from './archive.ts';
import { escapeHtml, sectionOf } from './html.ts';
import { type Row, sheetWriter } from './sheet.ts';
import { childrenOf, findAll, streamElements, textIn, type XmlElement } from './xml.ts';

/** A sheet's size. Files say that an empty cell repeats up to there. */
const [MAX_ROWS, MAX_COLUMNS] = [1_048_576, 16_384];

const SAME_AS_HTML: Record<string, string> = {
  p: 'p',
  'list-item': 'li',
  table: 'table',
  'table-row': 'tr',
  'table-cell': 'td',
  'covered-table-cell': 'td',
};

/** Deleted text, and what is said elsewhere or is not shown. */
const SKIPPED = [
  'tracked-changes',
  'notes',
  'note-citation',
  'creator',
  'date',
  'creator-initials',
  'forms',
  'title',
  'desc',
];

export async function* readOdt(archive: Archive): AsyncGenerator<Section> {
  const { body, toHtml, styles } = await openContent(archive);
  yield await sectionOf(toHtml(body));
  const margins = ['header', 'footer'].flatMap((name) =>
    findAll(styles, name)
      .map((margin) => textIn(margin).trim())
      .filter(Boolean)
      .map((text) => `<p>Page ${name}: ${escapeHtml(text)}</p>`),
  );
  if (margins.length > 0) yield await sectionOf([...new Set(margins)].join(''), 'page header or footer');
}

export async function* readOdp(archive: Archive): AsyncGenerator<Section> {
  const { body, toHtml } = await openContent(archive);
  for (const [index, page] of findAll(body, 'page').entries()) {
    const frames = childrenOf(page, 'notes', 'frame').filter(
      (frame) => textIn(frame).trim() && frame.attributes[':class'] !== 'page-number',
    );
    const notes =
      frames.length > 0
        ? `<p>Speaker notes:</p><blockquote>${frames.map((frame) => toHtml(frame)).join('')}</blockquote>`
        : '';
    yield await sectionOf(`<h2>Slide ${index + 1}</h2>${toHtml(page)}${notes}`, `slide ${index + 1}`);
  }
}

const hasText = (item: XmlElement): boolean =>
  childrenOf(item, 'p').length + childrenOf(item, 'h').length > 0;

async function openContent(archive: Archive) {
  const content = await archive.xml('content.xml');
  const styles = archive.entries.has('styles.xml') ? await archive.xml('styles.xml') : content;
  const listStyles = new Map(
    [content, styles]
      .flatMap((part) => findAll(part, 'list-style'))
      .map((style) => [style.attributes[':name'], style]),
  );

  const raisedBy = new Map(
    findAll(content, 'style').map((style) => [
      style.attributes[':name'],
      childrenOf(style, 'text-properties')[0]?.attributes[':text-position'],
    ]),
  );
  /** How many items each list style has had at each level, for a list that goes on after an interruption. */
  const itemCounts = new Map<string, number>();

  /** `list` is the style and the level of the list that `node` is in. */
  function toHtml(node: XmlElement | string, list = { style: '', level: 0 }): string {
    if (typeof node === 'string') return escapeHtml(node);
    const { name, attributes } = node;
    // A date is skipped as a comment's, but inside a paragraph it is a field of the text.
    const isField = attributes[':date-value'] !== undefined || attributes[':fixed'] !== undefined;
    if (SKIPPED.includes(name) && !isField) return '';
    const own =
      name === 'list' ? { style: attributes[':style-name'] ?? list.style, level: list.level + 1 } : list;
    const inner = node.children.map((child) => toHtml(child, own)).join('');
    const plain = (): string => inner.replaceAll(/<[^>]+>/g, ' ').trim();
    if (name === 'list') {
      const style = listStyles.get(own.style);
      const numbered = style ? childrenOf(style, 'list-level-style-number') : [];
      const isNumbered = numbered.some(
        (level) => level.attributes[':level'] === String(own.level) && level.attributes[':num-format'],
      );
      const key = `${own.level} ${own.style}`;
      const continues = attributes[':continue-numbering'] === 'true' || attributes[':continue-list'];
      const before = (continues && itemCounts.get(key)) || 0;
      itemCounts.set(key, before + childrenOf(node, 'list-item').filter(hasText).length);
      return isNumbered ? `<ol start="${before + 1}">${inner}</ol>` : `<ul>${inner}</ul>`;
    }
    // Such an item only holds a deeper list.
    if (name === 'list-item' && !hasText(node)) return inner;
    const position =
      name === 'span' && /^(?:(super|[1-9])|sub|-)/.exec(raisedBy.get(attributes[':style-name']) ?? '');
    if (position) return position[1] ? `<sup>${inner}</sup>` : `<sub>${inner}</sub>`;
    if (name === 'h') return `<h${Math.min(Number(attributes[':outline-level']) || 1, 6)}>${inner}</h1>`;
    if (name === 'p' && attributes[':style-name'] === 'Title') return `<h1>${inner}</h1>`;
    if (name === 'frame' && attributes[':class'] === 'title') return `<h3>${plain()}</h3>`;
    if (name === 'frame' && childrenOf(node, 'image').length > 0 && plain() === '') {
      return `<img alt="${escapeHtml([...childrenOf(node, 'title'), ...childrenOf(node, 'desc')].map(textIn).join(' '))}">`;
    }
    if (name === 'a') return `<a href="${escapeHtml(attributes[':href'] ?? '')}">${inner}</a>`;
    if (name === 'note' || name === 'annotation')
      return ` [${name === 'note' ? 'Note' : 'Comment'}: ${plain()}]`;
    if (name === 's' || name === 'tab') return ' ';
    if (name === 'line-break') return '<br>';
    const tag = Object.hasOwn(SAME_AS_HTML, name) && SAME_AS_HTML[name];
    return tag
      ? `<${tag}>${inner}</${tag}>`.repeat(Math.min(Number(attributes[':number-columns-repeated'] ?? 1), 100))
      : inner;
  }

  const [body] = findAll(content, 'body');
  if (!body) throw new Error('it has no body');
  return { body, styles, toHtml };
}

/** A cell holds its value as it is shown, so nothing needs formatting. */
export async function* readOds(archive: Archive): AsyncGenerator<Section> {
  let sheet: ReturnType<typeof sheetWriter> | undefined;
  for await (const elements of streamElements(
    await archive.stream('content.xml'),
    ['table-row'],
    ['table'],
  )) {
    for (const element of elements) {
      const { name, attributes } = element;
      if (name === 'table') {
        if (sheet) yield sheet.end();
        sheet = sheetWriter(attributes[':name'] ?? '');
      }
      const row = cellsOf(element);
      const repeats =
        row.length > 0 ? Math.min(Number(attributes[':number-rows-repeated'] ?? 1), MAX_ROWS) : 0;
      for (let count = 0; count < repeats; count++)
        for (const section of sheet?.add(row) ?? []) yield section;
    }
  }
  if (sheet) yield sheet.end();
}

function cellsOf({ children }: XmlElement): Row {
  const row: Row = [];
  let column = 0;
  for (const cell of children) {
    if (typeof cell === 'string') continue;
    const text = childrenOf(cell, 'p').map(spacedText).join('\n');
    const end = Math.min(column + Number(cell.attributes[':number-columns-repeated'] ?? 1), MAX_COLUMNS);
    for (; text !== '' && column < end; column++) row[column] = text;
    column = end;
  }
  return row;
}

const spacedText = (node: XmlElement | string): string =>
  typeof node === 'string'
    ? node
    : ['s', 'tab', 'line-break'].includes(node.name)
      ? ' '
      : node.children.map(spacedText).join('');
