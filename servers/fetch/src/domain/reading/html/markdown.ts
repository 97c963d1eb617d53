import TurndownService from 'turndown';
import { attribute, squeeze } from './dom.ts';
import { TEX } from './math.ts';
import { pipeTable } from './tables.ts';

const MAY_BE_MARKUP = /[\\*`[\]_]|^[-+=#~>\d]/;
/** An underscore inside a word means nothing to Markdown, and snake_case names must stay as they are. */
const INSIDE_WORD = /\\_(?<=[\p{L}\d]\\_)(?=[\p{L}\d])/gu;

/** Searching a longer text for pairs of marks could take quadratic time. */
const MAX_TEX_TEXT = 20_000;
/** TeX that a script would typeset. A pair of prices, as in "$5 or $6", is not. */
const RAW_TEX =
  /(\$\$[^$]+\$\$|\$(?=\S)[^$\n]*[\\^_][^$\n]*(?<=\S)\$|\\\(.+?\\\)|\\\[.+?\\\]|\\begin\{[a-z*]+\}.+\\end\{[a-z*]+\})/s;

const destination = (url: string): string => url.replaceAll(/[()]/g, '\\$&').replaceAll(' ', '%20');

/** Converts cleaned HTML to GitHub's flavour of Markdown, and uses it up. */
export function toMarkdown(root: Element, hasLinks = true): string {
  const service = new TurndownService({ bulletListMarker: '-', emDelimiter: '*', hr: '---' });
  const escapeAll = service.escape;
  const escapeProse = (text: string) =>
    MAY_BE_MARKUP.test(text) ? escapeAll(text).replaceAll(INSIDE_WORD, '_') : text;
  service.escape = (text) => {
    const parts = /[$\\]/.test(text) && text.length < MAX_TEX_TEXT ? text.split(RAW_TEX) : [text];
    return parts.map((part, index) => (index % 2 ? part : escapeProse(part))).join('');
  };
  const rule = (filter: TurndownService.Filter, replacement: TurndownService.ReplacementFunction) =>
    service.addRule(String(filter), { filter, replacement });

  rule(['h1', 'h2', 'h3', 'h4', 'h5', 'h6'], (content, { localName }) => {
    const text = squeeze(content).replace(/^(\d+)\\\./, '$1.');
    return `\n\n${'#'.repeat(Number(localName[1]))} ${text}\n\n`;
  });
  rule('pre', (_, pre) => fenced(pre.textContent ?? '', attribute(pre, 'data-language')));
  rule('a', (content, link) => (hasLinks ? linked(content, attribute(link, 'href')) : content));
  rule('img', (_, image) => {
    const [source, alt] = [attribute(image, 'src'), service.escape(squeeze(attribute(image, 'alt')))];
    if (!hasLinks) return alt && `![${alt}]`;
    return source ? `![${alt}](${destination(source)})` : alt;
  });
  rule(['del', 's'], (content) => `~~${content}~~`);
  // Without a mark, ten to the third would read as 103.
  rule('sup', (content) => (/^[\w+−-]+$/.test(content) ? `^${content}` : scripted('^', content)));
  rule('sub', (content) => scripted('_', content));
  const isFormula = (element: Element) => element.localName === 'span' && element.hasAttribute(TEX);
  rule(isFormula, (_, formula) => attribute(formula, TEX) + formula.textContent + attribute(formula, TEX));
  rule(['summary', 'details'], (content) => `\n\n${content}\n\n`);
  const lastNumbers = new Map<Element, number>();
  rule('li', (content, item) => {
    const marker = markerOf(item, lastNumbers);
    return `${marker}${content.trim().replaceAll(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`)}\n`;
  });
  const cells = new Map<Element, string>();
  rule(['td', 'th', 'caption'], (content, cell) => cells.set(cell, content.trim()) && `\n\n${content}\n\n`);
  rule('table', (content, table) => `\n\n${pipeTable(table, cells) ?? content}\n\n`);
  // Turndown works on a copy, which is not needed here and takes a twentieth of the time.
  return service.turndown(Object.defineProperty(root as HTMLElement, 'cloneNode', { value: () => root }));
}

/** A footnote's link, a mark such as ® and a whole sentence in small type are clear as they are. */
const scripted = (mark: string, content: string): string =>
  /^(?!\\?\[)(?=.*[\p{L}\d]).{1,30}$/u.test(content) ? `${mark}{${content}}` : content;

function fenced(code: string, language: string): string {
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `\n\n${fence}${language}\n${code.trimEnd()}\n${fence}\n\n`;
}

function linked(content: string, url: string): string {
  const text = content.trim();
  if (!url || !text) return content;
  if (!text.includes('\n\n')) return `[${squeeze(text)}](${destination(url)})`;
  // A Markdown link cannot hold blocks, so a card keeps its own and is followed by the link.
  return `\n\n${text}\n\n<${url}>\n\n`;
}

/** Counts as it goes, whereas Turndown's own rule searches the list for each item. */
function markerOf(item: Element, lastNumbers: Map<Element, number>): string {
  const list = item.parentElement;
  if (list?.localName !== 'ol') return '- ';
  const stated = attribute(item, 'value') || (lastNumbers.has(list) ? '' : attribute(list, 'start'));
  lastNumbers.set(list, /^\d+$/.test(stated) ? Number(stated) : (lastNumbers.get(list) ?? 0) + 1);
  return `${lastNumbers.get(list)}. `;
}
