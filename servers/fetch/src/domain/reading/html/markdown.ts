// Cleaned HTML as GitHub's flavour of Markdown, in one pass. General converters take most of a page's time.
import { type ChildNode, type Element, isTag, isText } from 'domhandler';
import { textContent } from 'domutils';
import { attribute, parentOf, squeeze } from './dom.ts';
import { escapeLineStart, escapeText } from './escape.ts';
import { TEX } from './math.ts';
import { pipeTable } from './tables.ts';

export const CAPTIONED = 'data-captioned';

/** What may stand between two pieces. Where several meet, the widest counts. */
const GAPS = ['', ' ', '  \n', '\n', '\n\n'];
const [NONE, SPACE, BREAK, LINE, BLANK_LINE] = [0, 1, 2, 3, 4];
const BLOCK =
  /^(address|article|aside|blockquote|body|caption|center|d[dlt]|details|dialog|dir|div|fieldset|fig(ure|caption)|footer|form|h[1-6r]|header|hgroup|legend|main|menu|nav|[ou]l|output|p|pre|section|summary|t(able|body|head|foot|[dhr]))$/;
const MARKS: Record<string, string> = { b: '**', strong: '**', i: '*', em: '*', s: '~~', del: '~~' };

/** Markdown, and the gap that it needs on each side. The gaps stay outside any marks that are put round the text. */
interface Piece {
  before: number;
  text: string;
  after: number;
  /** Whether it starts with the page's own words, and not with a mark. */
  isBare?: boolean | undefined;
}

export function toMarkdown(root: Element, hasLinks = true): string {
  const [cells, lastNumbers] = [new Map<Element, string>(), new Map<Element, number>()];

  function convert(node: ChildNode, isCode: boolean): Piece {
    if (isText(node)) {
      const text = node.data.trim().replaceAll(/[ \t\r\n]{2,}|[\t\r\n]/g, ' ');
      const gapAt = (index: number) => (/\s/.test(node.data.at(index) ?? '') ? SPACE : NONE);
      return { before: gapAt(0), text: isCode ? text : escapeText(text), after: gapAt(-1), isBare: true };
    }
    if (!isTag(node)) return { before: NONE, text: '', after: NONE };
    const holdsCode = isCode || node.name === 'code' || node.name === 'pre';
    const piece = join(node.children.map((child) => convert(child, holdsCode)));
    const gap = gapAround(node, piece.text);
    const startsLine = gap > BREAK && piece.isBare && !/^(h\d|t[dh])$/.test(node.name);
    const inner = startsLine ? escapeLineStart(piece.text) : piece.text;
    const text = inner || /^(img|hr|li|t[dh])$/.test(node.name) ? markUp(node, inner) : '';
    if (gap !== NONE) return { before: gap, text, after: gap };
    return text === inner ? piece : { before: piece.before, text, after: piece.after };
  }

  function markUp(element: Element, text: string): string {
    const { name, attribs } = element;
    if (attribs[TEX] !== undefined && name === 'span')
      return attribs[TEX] + textContent(element) + attribs[TEX];
    if (/^h[1-6]$/.test(name)) return `${'#'.repeat(Number(name[1]))} ${squeeze(text)}`;
    if (Object.hasOwn(MARKS, name)) return MARKS[name] + text + MARKS[name];
    switch (name) {
      case 'a':
        return hasLinks ? linked(text, attribute(element, 'href')) : text;
      case 'img':
        return image(element, hasLinks);
      case 'code':
        return inlineCode(text.replaceAll(/\s*\n\s*/g, ' '));
      case 'pre':
        return fenced(textContent(element), attribute(element, 'data-language'));
      // Without a mark, ten to the third would read as 103.
      case 'sup':
        return /^[\w+−-]+$/.test(text) ? `^${text}` : scripted('^', text);
      case 'sub':
        return scripted('_', text);
      case 'blockquote':
        return text.replaceAll(/^/gm, '> ');
      case 'hr':
        return '---';
      case 'li': {
        const marker = markerOf(element, lastNumbers);
        return text && marker + text.replaceAll(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`);
      }
      case 'table':
        return pipeTable(element, cells) ?? text;
      default:
        if (/^(t[dh]|caption)$/.test(name)) cells.set(element, text);
        return text;
    }
  }
  return convert(root, false).text;
}

function gapAround(element: Element, text: string): number {
  const { name } = element;
  if (name === 'br') return BREAK;
  if (name === 'li' || (/^[ou]l$/.test(name) && parentOf(element)?.name === 'li')) return LINE;
  return BLOCK.test(name) || (name === 'a' && text.includes('\n\n')) ? BLANK_LINE : NONE;
}

function join(pieces: Piece[]): Piece {
  const whole: Piece = { before: NONE, text: '', after: NONE };
  let gap = NONE;
  for (const { before, text, after, isBare } of pieces) {
    gap = gap === BREAK && before === BREAK ? BLANK_LINE : Math.max(gap, before);
    if (text === '') continue;
    if (whole.text === '') Object.assign(whole, { before: gap, text, isBare });
    else whole.text += GAPS[gap] + (isBare && gap > SPACE ? escapeLineStart(text) : text);
    gap = after;
  }
  whole[whole.text === '' ? 'before' : 'after'] = gap;
  return whole;
}

const destination = (url: string): string => url.replaceAll(/[()]/g, '\\$&').replaceAll(' ', '%20');

function image({ attribs }: Element, hasLinks: boolean): string {
  const alt = escapeText(squeeze(attribs.alt));
  if (hasLinks && attribs.src) return `![${alt}](${destination(attribs.src)})`;
  // An image without a source is mostly an icon, which stands for its name.
  return alt && (!hasLinks || CAPTIONED in attribs) ? `![${alt}]` : alt;
}

function linked(text: string, url: string): string {
  if (!url) return text;
  // A Markdown link cannot hold blocks, so a card keeps its own and is followed by the link.
  return text.includes('\n\n') ? `${text}\n\n<${url}>` : `[${squeeze(text)}](${destination(url)})`;
}

/** A footnote's link, a mark such as ® and a whole sentence in small type are clear as they are. */
const scripted = (mark: string, text: string): string =>
  /^(?!\\?\[)(?=.*[\p{L}\d]).{1,30}$/u.test(text) ? `${mark}{${text}}` : text;

/** More backticks than stand together in the code. */
const ticksFor = (code: string, least: number) =>
  '`'.repeat((code.match(/`+/g) ?? []).reduce((count, run) => Math.max(count, run.length + 1), least));

const fenced = (code: string, language: string) =>
  `${ticksFor(code, 3)}${language}\n${code.trimEnd()}\n${ticksFor(code, 3)}`;

const inlineCode = (code: string) =>
  ticksFor(code, 1) + (/^`|`$/.test(code) ? ` ${code} ` : code) + ticksFor(code, 1);

function markerOf(item: Element, lastNumbers: Map<Element, number>): string {
  const list = parentOf(item);
  if (list?.name !== 'ol') return '- ';
  const stated = attribute(item, 'value') || (lastNumbers.has(list) ? '' : attribute(list, 'start'));
  lastNumbers.set(list, /^\d+$/.test(stated) ? Number(stated) : (lastNumbers.get(list) ?? 0) + 1);
  return `${lastNumbers.get(list)}. `;
}
