import type { Section } from '../section.ts';
import type { Archive } from './archive.ts';
import { escapeHtml, sectionOf } from './html.ts';
import { childrenOf, findAll, textIn, type XmlElement } from './xml.ts';

/** Placeholders that repeat on every slide. */
const FURNITURE = ['sldNum', 'dt', 'ftr', 'hdr', 'sldImg'];

export async function* readPptx(archive: Archive, mainPart: string): AsyncGenerator<Section> {
  const parts = await archive.relationsOf(mainPart);
  // Later versions list the slides again, by section and without a part.
  const slides = findAll(await archive.xml(mainPart), 'sldId').flatMap(({ attributes }) =>
    parts.filter(({ id }) => id === attributes[':id']),
  );
  for (const [index, { target }] of slides.entries()) {
    const slide = await archive.xml(target);
    const isHidden = /^(0|false)$/.test(childrenOf(slide, 'sld')[0]?.attributes.show ?? '');
    let html = `<h2>Slide ${index + 1}${isHidden ? ' (hidden)' : ''}</h2>${shapesHtml(slide)}`;
    for (const { type, target: part } of await archive.relationsOf(target)) {
      if (type === 'diagramData') html += paragraphsHtml(findAll(await archive.xml(part), 'p'), true);
      if (type === 'chart') html += chartHtml(await archive.xml(part));
      const notes = type === 'notesSlide' && shapesHtml(await archive.xml(part), false);
      if (notes) html += `<p>Speaker notes:</p><blockquote>${notes}</blockquote>`;
    }
    yield await sectionOf(html, `slide ${index + 1}`);
  }
}

function shapesHtml(node: XmlElement | string, hasBullets = true): string {
  if (typeof node === 'string' || node.name === 'Fallback') return '';
  if (node.name === 'pic')
    return `<p><img alt="${escapeHtml(findAll(node, 'cNvPr')[0]?.attributes.descr ?? '')}"></p>`;
  if (node.name === 'tbl') {
    const cellHtml = (cell: XmlElement): string => `<td>${paragraphsHtml(findAll(cell, 'p'), false)}</td>`;
    return `<table>${childrenOf(node, 'tr')
      .map((row) => `<tr>${childrenOf(row, 'tc').map(cellHtml).join('')}</tr>`)
      .join('')}</table>`;
  }
  if (node.name !== 'sp') return node.children.map((child) => shapesHtml(child, hasBullets)).join('');
  const [placeholder] = findAll(node, 'ph');
  const type = placeholder && (placeholder.attributes.type ?? 'body');
  const paragraphs = findAll(node, 'p');
  if (FURNITURE.includes(type ?? '')) return '';
  if (type === 'title' || type === 'ctrTitle')
    return `<h3>${paragraphs.map(runsHtml).join(' ').replaceAll('<br>', ' ')}</h3>`;
  return paragraphsHtml(paragraphs, hasBullets && type === 'body');
}

const runsHtml = ({ children }: XmlElement): string =>
  children
    .map((run) =>
      typeof run === 'string'
        ? ''
        : run.name === 'br'
          ? '<br>'
          : escapeHtml(findAll(run, 't').map(textIn).join('')),
    )
    .join('');

/** A slide's lists are flat paragraphs with a level each. In a body placeholder they have bullets unless they say not. */
function paragraphsHtml(paragraphs: XmlElement[], hasBullets: boolean): string {
  const open: string[] = [];
  const closeTo = (depth: number): string =>
    open
      .splice(depth)
      .reverse()
      .map((tag) => `</${tag}>`)
      .join('');
  const html = paragraphs.map((paragraph) => {
    const text = runsHtml(paragraph);
    const has = (name: string): boolean => childrenOf(paragraph, 'pPr', name).length > 0;
    if (text === '') return '';
    if (has('buNone') || !(hasBullets || has('buChar') || has('buAutoNum')))
      return `${closeTo(0)}<p>${text}</p>`;
    const depth = Math.min(Number(childrenOf(paragraph, 'pPr')[0]?.attributes.lvl ?? 0), open.length) + 1;
    const tag = has('buAutoNum') ? 'ol' : 'ul';
    const closing = closeTo(open[depth - 1] === tag ? depth : depth - 1);
    return `${closing}${open.length < depth && open.push(tag) ? `<${tag}>` : ''}<li>${text}`;
  });
  return html.join('') + closeTo(0);
}

/** A chart as the table of its series. */
function chartHtml(chart: XmlElement): string {
  const series = findAll(chart, 'ser');
  const valuesOf = (one: XmlElement | undefined, name: string): string[] =>
    (one ? childrenOf(one, name) : []).flatMap((part) => findAll(part, 'v').map(textIn));
  const rows = [
    ['Chart', ...valuesOf(series[0], 'cat')],
    ...series.map((one) => [
      valuesOf(one, 'tx').join(' '),
      ...valuesOf(one, 'val'),
      ...valuesOf(one, 'yVal'),
    ]),
  ];
  return `<table>${rows.map((row) => `<tr>${row.map((text) => `<td>${escapeHtml(text)}</td>`).join('')}</tr>`).join('')}</table>`;
}
