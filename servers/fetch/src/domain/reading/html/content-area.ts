// The part of a page that holds its content, and the menus, sidebars and footers in it.
import { childrenOf, find, has, named, outermost, textLength } from './dom.ts';
import {
  hasFurnitureName,
  isComments,
  isData,
  isDataTable,
  isHeading,
  isLandmark,
  isLinkList,
  isMostlyLinks,
  isParagraph,
} from './page-parts.ts';

/** The least share of a page's prose that a guess at its content area must hold. */
const ENOUGH_PROSE = 0.85;

const isContainer = named(/^(div|section|article|main)$/);

/** Documentation and the like: much of its text is code, definitions or tables. */
export function isReference(root: Element): boolean {
  const parts = outermost(
    root,
    (element) => /^(pre|code|dl)$/.test(element.localName) || isDataTable(element) || isLandmark(element),
  );
  const data = parts.filter((part) => !isLandmark(part) && !(part.localName === 'dl' && isMostlyLinks(part)));
  return textLength(data) > (textLength([root]) - textLength(parts.filter(isLandmark))) / 5;
}

/** The container of nearly all the prose, if the markup alone shows one. */
export function evidentContent(body: Element): Element | undefined {
  const enough = ENOUGH_PROSE * proseLength(body);
  let found: Element | undefined;
  for (let inner: Element | undefined = body; inner; ) {
    inner = childrenOf(inner).find(
      (child) => isContainer(child) && textLength([child]) >= enough && proseLength(child) >= enough,
    );
    // Going on past a container with data or text of its own would cut those off.
    const isContent = (other: Element) =>
      other !== inner &&
      !isFurniture(other, undefined) &&
      has(other, (part) => isData(part) || isHeading(part) || isParagraph(part));
    if (found && inner && childrenOf(found).some(isContent)) break;
    found = inner ?? found;
  }
  return found;
}

/** The evident content, if it is hardly anything but paragraphs, headings and data. */
export function plainContent(root: Element): Element | undefined {
  const content = evidentContent(root) ?? root;
  const parts = outermost(content, (part) => part.localName === 'p' || isHeading(part) || isData(part));
  return textLength(parts) > 0.95 * textLength([content]) && !has(content, isComments) ? content : undefined;
}

function proseLength(root: Element, readable?: Set<Element>): number {
  const skipped = outermost(root, (element) => element.localName === 'a' || isFurniture(element, readable));
  return textLength([root]) - textLength(skipped);
}

/** The smallest container of the readable elements that leaves little prose outside. */
export function containerOf(body: Element, readable: Set<Element>): Element {
  const enough = ENOUGH_PROSE * proseLength(body, readable);
  const parts = outermost(body, (element) => readable.has(element));
  for (let found = parts[0] ?? body; found !== body; found = found.parentElement ?? body) {
    if (isContainer(found) && found.contains(parts.at(-1) ?? found) && proseLength(found, readable) >= enough)
      return found;
  }
  return body;
}

export function isFurniture(element: Element, readable: Set<Element> | undefined): boolean {
  if (element.localName === 'nav') return true;
  // A name alone proves little, since a page about cookies has a section of that id. Readability must agree.
  const isSuspect = isLandmark(element) || (readable ? hasFurnitureName(element) : isLinkList(element));
  if (!isSuspect) return false;
  const isContent = (inner: Element) =>
    /^(h1|pre|table|main)$/.test(inner.localName) || readable?.has(inner) === true;
  return !isContent(element) && !find(element, isContent) && !isBetweenReadable(element, readable);
}

/** Prose between the article's own paragraphs belongs to it, whatever it is called. */
function isBetweenReadable(element: Element, readable: Set<Element> | undefined): boolean {
  const neighbours = [element.previousElementSibling, element.nextElementSibling];
  return neighbours.every((other) => other && readable?.has(other)) && !isMostlyLinks(element);
}
