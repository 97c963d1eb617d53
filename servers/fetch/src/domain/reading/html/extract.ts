// Finds a page's main content. First the furniture goes (furniture.ts). Documentation, threads and listings keep the
// rest. An article of prose is narrowed further, to what Readability would keep and what belongs among it (article.ts).
import { articleOf } from './article.ts';
import { childrenOf, find, has, isElement, named, outermost, textLength } from './dom.ts';
import { furnitureOf } from './furniture.ts';
import type { Metadata } from './metadata.ts';
import { type Opening, openingOf } from './opening.ts';
import { isData, isHeading, isMain, isMostlyLinks, isParagraph, ownProse } from './page-parts.ts';

/** From here on Readability takes much time, and is not asked about a page that is hardly anything but text. */
const LONG_TEXT = 30_000;
/** Leaving out more text than this, menus aside, is worth a note. */
const MUCH_TEXT = 500;

const isText = (element: Element) => element.localName === 'p' || isHeading(element) || isData(element);

/** `omitted` is about how many characters of prose were left out, if that is much. */
export function extract(body: Element, metadata: Metadata): { root: Element; omitted: number } {
  const { kind } = metadata;
  const before = ownProse([body]);
  const opening = openingOf(body, metadata);
  const { headline, lead, isSummary } = opening;
  const furniture = furnitureOf(body, opening, kind);
  if (textLength(furniture) < textLength([body])) for (const element of furniture) element.remove();

  const area = (kind === 'article' && postOf(body, opening)) || contentArea(body);
  const length = textLength([area]);
  const isPlain = length > LONG_TEXT && textLength(outermost(area, isText)) > 0.95 * length;
  const article = kind !== 'thread' && !isPlain && !isReference(area) && articleOf(area, kind);
  const root = article || area;

  // The headline and a summary often stand above the container of the text.
  if (lead && !root.contains(lead) && !lead.contains(root) && isSummary)
    root.insertBefore(lead, root.firstChild);
  if (headline && !headline.contains(root) && !root.contains(headline) && !find(root, named(/^h1$/)))
    root.insertBefore(headline, root.firstChild);
  // The heading of a part that is gone.
  const isArticle = kind === 'article' || article;
  for (let last = lastOf(root); isArticle && last && last !== headline; last = lastOf(root)) last.remove();
  const omitted = before - ownProse([root]);
  return { root, omitted: omitted > Math.max(MUCH_TEXT, before / 10) ? Math.round(omitted / 100) * 100 : 0 };
}

/** The <article> with the headline, unless the page has much more text outside articles, or in another. */
function postOf(body: Element, { headline, lead }: Opening): Element | undefined {
  const post = headline?.closest('article');
  if (!post || !lead || !post.contains(lead)) return undefined;
  const proseIn = (root: Element) => ownProse(outermost(root, isParagraph));
  const articles = outermost(body, named(/^article$/)).map(proseIn);
  const loose = articles.reduce((rest, prose) => rest - prose, proseIn(body));
  return 2 * ownProse([post]) > Math.max(loose, ...articles) ? post : undefined;
}

/** The <main>, or the container of nearly all the text, unless other content stands beside it. */
function contentArea(root: Element): Element {
  const length = textLength([root]);
  const main = find(root, isMain);
  if (main && textLength([main]) >= length / 2) return main;
  const children = childrenOf(root);
  const inner = children.find(
    (child) => /^(div|section|article)$/.test(child.localName) && textLength([child]) >= 0.85 * length,
  );
  const isContent = (other: Element) =>
    other !== inner &&
    has(other, (part) => isData(part) || isHeading(part) || isParagraph(part) || isMain(part));
  return inner && !children.some(isContent) ? contentArea(inner) : root;
}

/** Documentation and the like: much of its text is code, definitions or tables, which Readability drops. */
function isReference(root: Element): boolean {
  const isPart = (element: Element) =>
    element.localName === 'code' ||
    isData(element) ||
    (element.localName === 'dl' && !isMostlyLinks(element));
  return textLength(outermost(root, isPart)) > textLength([root]) / 5;
}

/** The heading in which the text ends, if it does. */
function lastOf(root: Element): Element | undefined {
  const last = Array.from(root.childNodes).findLast(
    (node) => textLength([node]) > 0 || (isElement(node) && has(node, named(/^img$/))),
  );
  if (!last || !isElement(last) || (textLength([last]) === textLength([root]) && isHeading(last)))
    return undefined;
  return isHeading(last) ? last : lastOf(last);
}
