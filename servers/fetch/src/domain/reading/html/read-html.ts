import { createDocument } from '@mixmark-io/domino';
import { Refusal, type Source } from '../content.ts';
import { absolute, clean } from './clean.ts';
import { attribute, named, outermost, squeeze } from './dom.ts';
import { extract } from './extract.ts';
import { toMarkdown } from './markdown.ts';
import { isHuge, piecesOf } from './pieces.ts';

interface Converted {
  markdown: string;
  notes: string[];
}

interface Head {
  title: string;
  base: string;
  notes: string[];
}

export function readHtml(html: string, source: Source): Converted {
  try {
    const { head, markdown } = isHuge(html) ? convertInPieces(html, source) : convertAtOnce(html, source);
    const advice = 'The page has no text. It may need scripts, which do not run here; raw shows its source.';
    return {
      markdown: withTitle(head.title, markdown),
      notes: markdown ? head.notes : [advice, ...head.notes],
    };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Refusal('its HTML is nested too deeply to convert. Read it with raw: true.');
  }
}

function convertAtOnce(html: string, { url, view }: Source): { head: Head; markdown: string } {
  const document = parse(html);
  const head = headOf(document, url);
  const body = bodyOf(document, head);
  return { head, markdown: toMarkdown(view === 'article' ? extract(body) : body) };
}

function convertInPieces(html: string, { url, stopAt }: Source): { head: Head; markdown: string } {
  let head: Head | undefined;
  const parts: string[] = [];
  for (const piece of piecesOf(html)) {
    const document = parse(piece.html);
    head ??= headOf(document, url);
    parts.push(toMarkdown(bodyOf(document, head)));
    if (Date.now() < stopAt || piece.end === html.length) continue;
    const share = Math.floor((100 * piece.end) / html.length);
    head.notes.push(
      `Partial conversion: ${share}% of the page was read in time (--parse-timeout); raw has it all.`,
    );
    break;
  }
  return { head: head ?? { title: '', base: url, notes: [] }, markdown: parts.filter(Boolean).join('\n\n') };
}

/** No script runs here, so what a page offers in their place is content. This parser would take it for text. */
function parse(html: string): Document {
  const shown = html
    .replaceAll(/<(\/?)no(?:script|frames)\b/gi, '<$1span')
    .replaceAll(/<(\/?)frameset\b/gi, '<$1div')
    .replaceAll(/<frame\b([^<>]*)>/gi, '<iframe$1></iframe>')
    // XHTML may close these in their start tag, which in HTML would swallow the rest of the page.
    .replaceAll(/<(script|title|textarea|iframe)\b([^<>]*)\/>/gi, '<$1$2></$1>');
  return createDocument(shown, true);
}

function headOf(document: Document, url: string): Head {
  const elements = outermost(document, named(/^(title|base|meta|svg)$/));
  const first = (name: string, test: (element: Element) => boolean = () => true) =>
    elements.find((element) => element.localName === name && test(element));
  const baseElement = first('base', (element) => element.hasAttribute('href'));
  const base = (baseElement && absolute(attribute(baseElement, 'href'), url)) ?? url;
  const refresh = first('meta', (element) => /^refresh$/i.test(attribute(element, 'http-equiv')));
  const target =
    refresh && absolute(/url\s*=\s*["']?([^"']+)/i.exec(attribute(refresh, 'content'))?.[1] ?? '', base);
  const notes = target ? [`The page asks a browser to go on to ${target.slice(0, 2000)}`] : [];
  return { title: squeeze(first('title')?.textContent ?? ''), base, notes };
}

function bodyOf(document: Document, { base }: Head): Element {
  clean(document.body, base);
  return document.body;
}

/** The title leads the page, unless the page already opens with it. */
function withTitle(title: string, markdown: string): string {
  const opening = /^# (.*)/.exec(markdown)?.[1]?.replaceAll(/[\\`*]/g, '');
  if (!title || opening === title.replaceAll(/[\\`*]/g, '')) return markdown;
  return `# ${title}\n\n${markdown}`.trimEnd();
}
