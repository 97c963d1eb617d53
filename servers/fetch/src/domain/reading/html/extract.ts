// Finds a page's main content. Readability is the best judge of an article, but it drops the tables, code, link lists
// and replies that other pages consist of. So it only says which elements it would keep, and there are two ways on:
// - An article of prose keeps those elements, with the headings and data among them (article.ts).
// - Any other page keeps its content area, less what is plainly a menu, a sidebar or a footer (content-area.ts).
import { articleOf, droppedFrom } from './article.ts';
import { containerOf, evidentContent, isFurniture, isReference, plainContent } from './content-area.ts';
import { attribute, find, named, outermost, textLength } from './dom.ts';
import type { Metadata } from './metadata.ts';
import {
  hasFurnitureName,
  isLandmark,
  isLinkList,
  isMostlyLinks,
  linkLength,
  ownProse,
} from './page-parts.ts';
import { readableElements } from './readable.ts';

/** From here on Readability takes much time, and what it could drop is a small share. */
const LONG_TEXT = 30_000;
/** Leaving out more text than this, menus aside, is worth a note. */
const MUCH_TEXT = 500;

const isMain = (element: Element) => element.localName === 'main' || attribute(element, 'role') === 'main';
const only = (elements: Element[]) => (elements.length === 1 ? elements[0] : undefined);

/** `omitted` is about how many characters of prose were left out, if that is much. */
export function extract(body: Element, kind: Metadata['kind']): { root: Element; omitted: number } {
  const before = ownProse([body]);
  const root = contentOf(body, kind);
  const omitted = before - ownProse([root]);

  // A headline often stands above the container of its text.
  const headline = outermost(body, named(/^h1$/)).findLast((h1) => h1.compareDocumentPosition(root) & 4);
  if (headline && !headline.contains(root) && !find(root, named(/^h1$/)))
    root.insertBefore(headline, root.firstChild);
  return { root, omitted: omitted > Math.max(MUCH_TEXT, before / 10) ? Math.round(omitted / 100) * 100 : 0 };
}

function contentOf(body: Element, kind: Metadata['kind']): Element {
  // Menus may well outweigh a short article, so the links in them do not count as part of the page.
  const menus = outermost(body, (element) => isLandmark(element) || isLinkList(element));
  const pageLength = textLength([body]) - menus.reduce((sum, menu) => sum + linkLength(menu), 0);
  const keepsMost = (length: number): boolean => length > 0 && length >= pageLength / 2;
  const main = only(outermost(body, isMain));
  const declared = main && keepsMost(textLength([main])) ? main : undefined;

  const isForReference = isReference(declared ?? body);
  // Readability is slow, and has nothing to add where the markup shows the content.
  const evident =
    isForReference || kind === 'thread'
      ? (declared ?? evidentContent(body))
      : pageLength > LONG_TEXT && plainContent(declared ?? body);
  const readable = evident ? undefined : readableElements(declared ?? body);
  const article = readable && !isForReference && kind !== 'thread' && articleOf(body, readable, kind);
  if (readable && article) {
    const dropped = droppedFrom(article, readable);
    // Losing most of the prose is a sign of a page of many parts, unless it says that it is an article.
    if (kind || ownProse(dropped) < ownProse([article]) / 2) {
      for (const element of dropped) element.remove();
      return article;
    }
  }

  const root = evident || declared || (readable ? containerOf(body, readable) : body);
  const isNote = (element: Element) =>
    root !== body && element.localName === 'aside' && !hasFurnitureName(element) && !isMostlyLinks(element);
  const furniture = outermost(
    root,
    (element) => !isNote(element) && isFurniture(element, declared ? undefined : readable),
  );
  if (!keepsMost(textLength([root]) - textLength(furniture))) return body;
  for (const element of furniture) element.remove();
  return root;
}
