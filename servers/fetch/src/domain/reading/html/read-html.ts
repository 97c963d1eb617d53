import { UserError } from '@plumbline-mcp/kit';
import type { Document, Element } from 'domhandler';
import { textContent } from 'domutils';
import { parse as parseHtml } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import type { Source } from '../content.ts';
import { clean } from './clean.ts';
import { find, letters, named, outermost } from './dom.ts';
import { extract } from './extraction/extract.ts';
import { Part, sum } from './extraction/part.ts';
import { markFragment, takeMark } from './fragment.ts';
import { toMarkdown } from './markdown.ts';
import { type Metadata, metadataOf } from './metadata.ts';
import { piecesOf } from './pieces.ts';
import { addStyleRules, type StyleRules } from './style-sheets.ts';

/** A page with less text than this, and with many times as much script, is a shell. */
const LITTLE_TEXT = 300;
/** Leaving out more text than this, menus aside, is worth a note. */
const MUCH_TEXT = 500;
/** The most text in a menu's link. */
const MENU_ITEM = 25;

const NOTES = {
  empty: 'The page has no text. It may need scripts, which do not run here; raw shows its source.',
  shell:
    'The page has little text. Scripts, which do not run here, probably build the rest; raw shows its source.',
  omitted: (length: number) =>
    `This is the page's main content. About ${Math.round(length / 100) * 100} more characters, such as comments or sidebars, are left out; whole_page: true has them.`,
  partial: (share: number) =>
    `Partial conversion: ${Math.floor(100 * share)}% of the page was read in time (--parse-timeout); raw has it all.`,
};

/** `start` is where the URL's fragment is in the Markdown. */
export function readHtml(html: string, source: Source) {
  try {
    return convert(html, source);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new UserError('its HTML is nested too deeply to convert. Read it with raw: true.');
  }
}

function convert(html: string, { url, view, fragment, links, stopAt }: Source) {
  const [parts, notes, rules]: [string[], string[], StyleRules] = [[], [], new Map()];
  let metadata!: Metadata;
  for (const piece of piecesOf(html)) {
    const isWhole = parts.length === 0 && piece.end === html.length;
    const document = parse(piece.html);
    const body = find(document, named(/^body$/)) as Element;
    metadata ??= metadataOf(document, url);
    const scripts = outermost(document, named(/^script$/));
    // A script that is only linked counts as 2,000 characters.
    const script = textContent(scripts).length + 2000 * scripts.filter((one) => 'src' in one.attribs).length;
    addStyleRules(rules, document);
    clean(body, metadata.base, rules);
    const page = isWhole ? new Part(body) : undefined;
    const prose = page?.plain ?? 0;
    if (prose > 0 && prose < LITTLE_TEXT && script > Math.max(1000, 20 * prose)) notes.push(NOTES.shell);
    const text = page ? textIn(page) : 0;
    const content = page && view === 'article' ? extract(page, metadata) : page;
    const root = content?.element ?? body;
    const omitted = text - (content ? textIn(content) : 0);
    if (omitted > Math.max(MUCH_TEXT, text / 10)) notes.push(NOTES.omitted(omitted));
    if (fragment) markFragment(root, fragment);
    parts.push(toMarkdown(root, links));
    if (piece.end < html.length && Date.now() >= stopAt) {
      notes.push(NOTES.partial(piece.end / html.length));
      break;
    }
  }
  const markdown = parts.filter(Boolean).join('\n\n');
  notes.unshift(...(markdown ? [] : [NOTES.empty]), ...metadata.notes);
  return { ...takeMark(withTitle(metadata, markdown)), notes };
}

/** The characters outside links, and in links that are too long for a menu's, as those of a listing are. */
function textIn(part: Part): number {
  const links = part.outermost((one) => one.isControl).filter(({ length }) => length > MENU_ITEM);
  return part.plain + sum(links, 'length');
}

/** No script runs here, so what a page offers in their place is content. A parser would take it for text. */
function parse(html: string): Document {
  const shown = html
    // A page saved from a browser has the markup in there escaped.
    .replaceAll(/<noscript>\s*&lt;[^<]*<\/noscript>/gi, '')
    .replaceAll(/<no(?:script|frames)\b/gi, '<span')
    .replaceAll(/<\/no(?:script|frames)\b/gi, '</span')
    .replaceAll(/<(\/?)frameset\b/gi, '<$1div')
    .replaceAll(/<frame\b([^<>]*)>/gi, '<iframe$1></iframe>')
    // A browser shows a declarative shadow root, unlike any other template.
    .replaceAll(/<template\b[^<>]*\bshadowroot[^<>]*>(.{0,100000}?)<\/template>/gis, '<div>$1</div>')
    // XHTML may close these in their start tag, which in HTML would swallow the rest of the page.
    .replaceAll(/<(script|title|textarea|iframe)\b([^<>]*)\/>/gi, '<$1$2></$1>');
  return parseHtml(shown, { treeAdapter: adapter });
}

/** The title leads the page, unless the page opens with its own headline, of which a title is mostly a copy with the site's name. */
function withTitle({ title, headline, kind }: Metadata, markdown: string): string {
  const [, level, text = ''] = /^(##?) (.*)/m.exec(markdown.slice(0, 1000)) ?? [];
  const own = letters(text.replaceAll(/\]\(\S+\)/g, ''));
  const repeats = [title, headline].map(letters).some((one) => one.includes(own) || own.includes(one));
  const hasOwn = own !== '' && (kind === 'article' ? level === '#' || repeats : level === '#' && repeats);
  return !title || hasOwn ? markdown : `# ${kind === 'article' ? headline : title}\n\n${markdown}`.trimEnd();
}
