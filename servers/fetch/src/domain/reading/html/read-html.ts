import { createDocument } from '@mixmark-io/domino';
import { UserError } from '@plumbline-mcp/kit';
import type { Source } from '../content.ts';
import { absolute, clean } from './clean.ts';
import { attribute, named, outermost, squeeze } from './dom.ts';
import { extract } from './extract.ts';
import { markFragment, takeMark } from './fragment.ts';
import { toMarkdown } from './markdown.ts';
import { type Metadata, metadataOf } from './metadata.ts';
import { ownProse } from './page-parts.ts';
import { isHuge, piecesOf } from './pieces.ts';
import { NOSCRIPT } from './readable.ts';
import { type StyleRule, styleRulesOf } from './style-sheets.ts';

/** A page with less text than this, and with many times as much script, is a shell. */
const LITTLE_TEXT = 300;

interface Converted {
  markdown: string;
  /** Where the URL's fragment is in it. */
  start: number | undefined;
  notes: string[];
}

interface Head {
  metadata: Metadata;
  title: string;
  base: string;
  rules: StyleRule[];
  notes: string[];
}

export function readHtml(html: string, source: Source): Converted {
  try {
    const { head, markdown } = isHuge(html) ? convertInPieces(html, source) : convertAtOnce(html, source);
    const advice = 'The page has no text. It may need scripts, which do not run here; raw shows its source.';
    return {
      ...takeMark(withTitle(head.title, markdown)),
      notes: markdown ? head.notes : [advice, ...head.notes],
    };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new UserError('its HTML is nested too deeply to convert. Read it with raw: true.');
  }
}

function convertAtOnce(html: string, source: Source): { head: Head; markdown: string } {
  const document = parse(html);
  const head = headOf(document, source.url);
  const script = scriptLength(document);
  const body = bodyOf(document, head);
  const prose = script > 0 ? ownProse([body]) : 0;
  if (prose > 0 && prose < LITTLE_TEXT && script > Math.max(1000, 20 * prose))
    head.notes.push(
      'The page has little text. Scripts, which do not run here, probably build the rest; raw shows its source.',
    );
  const { root, omitted } =
    source.view === 'article' ? extract(body, head.metadata) : { root: body, omitted: 0 };
  if (omitted > 0) {
    head.notes.push(
      `This is the page's main content. About ${omitted} more characters, such as comments or sidebars, are left out; whole_page: true has them.`,
    );
  }
  return { head, markdown: convert(root, source) };
}

/** A script that is only linked counts as 2,000 characters. */
const scriptLength = (document: Document): number =>
  outermost(document, named(/^script$/)).reduce(
    (sum, script) => sum + (script.hasAttribute('src') ? 2000 : (script.textContent ?? '').length),
    0,
  );

function convert(root: Element, { fragment, links }: Source): string {
  if (fragment) markFragment(root, fragment);
  return toMarkdown(root, links);
}

function convertInPieces(html: string, source: Source): { head: Head; markdown: string } {
  const { url, stopAt } = source;
  let head: Head | undefined;
  const parts: string[] = [];
  for (const piece of piecesOf(html)) {
    const document = parse(piece.html);
    head ??= headOf(document, url);
    parts.push(convert(bodyOf(document, head), source));
    if (Date.now() < stopAt || piece.end === html.length) continue;
    const share = Math.floor((100 * piece.end) / html.length);
    head.notes.push(
      `Partial conversion: ${share}% of the page was read in time (--parse-timeout); raw has it all.`,
    );
    break;
  }
  return { head: head ?? headOf(parse(''), url), markdown: parts.filter(Boolean).join('\n\n') };
}

/** No script runs here, so what a page offers in their place is content. This parser would take it for text. */
function parse(html: string): Document {
  const shown = html
    // A page saved from a browser has the markup in there escaped.
    .replaceAll(/<noscript>\s*&lt;[^<]*<\/noscript>/gi, '')
    .replaceAll(/<no(?:script|frames)\b/gi, `<span ${NOSCRIPT}`)
    .replaceAll(/<\/no(?:script|frames)\b/gi, '</span')
    .replaceAll(/<(\/?)frameset\b/gi, '<$1div')
    .replaceAll(/<frame\b([^<>]*)>/gi, '<iframe$1></iframe>')
    // A browser shows a declarative shadow root, unlike any other template.
    .replaceAll(/<template\b[^<>]*\bshadowroot[^<>]*>(.{0,100000}?)<\/template>/gis, '<div>$1</div>')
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
  const metadata = metadataOf(document);
  const { author, published } = metadata;
  if (author) notes.push(`Author: ${author}`);
  if (published) notes.push(`Published: ${published}`);
  return { metadata, title: squeeze(first('title')?.textContent ?? ''), base, rules: [], notes };
}

function bodyOf(document: Document, head: Head): Element {
  head.rules = head.rules.concat(styleRulesOf(document));
  clean(document.body, head.base, head.rules);
  return document.body;
}

/** The title leads the page, unless the page opens with its own headline, of which a title is mostly a copy with the site's name. */
function withTitle(title: string, markdown: string): string {
  const words = (text: string): string => text.replaceAll(/\]\(\S+\)|[^\p{L}\d]/gu, '').toLowerCase();
  const headline = words(/^# (.*)/m.exec(markdown.slice(0, 1000))?.[1] ?? '');
  const repeats = headline !== '' && (words(title).includes(headline) || headline.includes(words(title)));
  return !title || repeats ? markdown : `# ${title}\n\n${markdown}`.trimEnd();
}
