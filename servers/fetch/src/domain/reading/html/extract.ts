// Finds a page's main content. Readability is the best judge of an article, but it drops the tables, code, link lists
// and replies that other pages consist of. So it only says which elements it would keep, and there are two ways on:
// - An article of prose keeps those elements, with the headings and data among them.
// - Any other page keeps its whole content area, less what is plainly a menu, a sidebar or a footer.
import { attribute, childrenOf, find, named, outermost, textLength } from './dom.ts';
import { TEX } from './math.ts';
import type { Metadata } from './metadata.ts';
import {
  hasFurnitureName,
  isDataTable,
  isLandmark,
  isLinkList,
  isMostlyLinks,
  linkLength,
} from './page-parts.ts';
import { readableElements } from './readable.ts';

/** The least share of a page's prose that a guess at its content area must hold. */
const ENOUGH_PROSE = 0.85;
/** With less prose than this, a page that does not call itself an article may as well be a listing or a question. */
const ARTICLE_PROSE = { declared: 250, undeclared: 800 };
/** From here on Readability takes much time, and what it could drop is a small share. */
const LONG_TEXT = 30_000;
/** Leaving out more text than this, menus aside, is worth a note. */
const MUCH_TEXT = 500;

const isMain = (element: Element) => element.localName === 'main' || attribute(element, 'role') === 'main';
const isContainer = named(/^(div|section|article|main)$/);
const isHeading = named(/^h[1-6]$/);
const isBlock = named(
  /^(div|p|[uod]l|li|table|section|article|main|nav|aside|header|footer|form|blockquote|figure)$/,
);
const isComments = ({ className, id }: Element) => /comment/i.test(`${className} ${id}`);
const only = (elements: Element[]) => (elements.length === 1 ? elements[0] : undefined);
const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const has = (root: Element, test: (element: Element) => boolean): boolean =>
  test(root) || find(root, test) !== undefined;
const ownProse = (element: Element): number => textLength([element]) - linkLength(element);

/** `omitted` is about how many characters of prose were left out, if that is much. */
export function extract(body: Element, kind: Metadata['kind']): { root: Element; omitted: number } {
  const before = ownProse(body);
  const root = contentOf(body, kind);
  const omitted = before - ownProse(root);

  // A headline often stands above the container of its text.
  const headline = outermost(body, named(/^h1$/)).findLast((h1) => h1.compareDocumentPosition(root) & 4);
  if (headline && !headline.contains(root) && !find(root, named(/^h1$/)))
    root.insertBefore(headline, root.firstChild);
  return { root, omitted: omitted > Math.max(MUCH_TEXT, before / 10) ? Math.round(omitted / 100) * 100 : 0 };
}

function contentOf(body: Element, kind: Metadata['kind']): Element {
  // Menus may well outweigh a short article, so the links in them do not count as part of the page.
  const menus = outermost(body, (element) => isLandmark(element) || isLinkList(element));
  const pageLength = textLength([body]) - sum(menus.map(linkLength));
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
    if (kind || sum(dropped.map(ownProse)) < ownProse(article) / 2) {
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

const isParagraph = (element: Element): boolean => element.localName === 'p' && ownProse(element) > 100;

const isData = (element: Element): boolean =>
  element.localName === 'pre' || element.hasAttribute(TEX) || isDataTable(element);

/** Documentation and the like: much of its text is code, definitions or tables. */
function isReference(root: Element): boolean {
  const parts = outermost(
    root,
    (element) => /^(pre|code|dl)$/.test(element.localName) || isDataTable(element) || isLandmark(element),
  );
  const data = parts.filter((part) => !isLandmark(part) && !(part.localName === 'dl' && isMostlyLinks(part)));
  return textLength(data) > (textLength([root]) - textLength(parts.filter(isLandmark))) / 5;
}

/** The container of nearly all the prose, if the markup alone shows one. */
function evidentContent(body: Element): Element | undefined {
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
function plainContent(root: Element): Element | undefined {
  const content = evidentContent(root) ?? root;
  const parts = outermost(content, (part) => part.localName === 'p' || isHeading(part) || isData(part));
  return textLength(parts) > 0.95 * textLength([content]) && !has(content, isComments) ? content : undefined;
}

/** The container of the readable elements, if they are an article and no like content stands beside it. */
function articleOf(body: Element, readable: Set<Element>, kind: Metadata['kind']): Element | undefined {
  const parts = outermost(body, (element) => readable.has(element));
  let root = parts[0];
  while (root && !root.contains(parts.at(-1) ?? root)) root = root.parentElement ?? undefined;
  const prose = sum(parts.map(ownProse));
  if (!root || prose < ARTICLE_PROSE[kind ? 'declared' : 'undeclared'] || prose < textLength(parts) / 2)
    return undefined;

  if (root.closest('body > aside')) return undefined;

  // The posts of a thread, or the sections of a long text, are built alike, and Readability takes only the longest.
  for (let part: Element = root; part !== body && part.parentElement; part = part.parentElement) {
    const twins = childrenOf(part.parentElement).filter(
      (other) => other !== part && isTwin(part, other) && !(kind && has(other, isComments)),
    );
    if (twins.length === 0) continue;
    const found = twins.flatMap((twin) =>
      outermost(twin, (element) => element === twin || isTwin(root as Element, element)),
    );
    const bodies = part === root ? twins : found;
    if (sum(bodies.map(ownProse)) < prose / 10 || root.className === '') continue;
    if (!kind) return undefined;
    for (const one of bodies)
      for (const element of [one, ...Array.from(one.querySelectorAll('*'))]) readable.add(element);
    return part.parentElement;
  }
  // A manual's page may be one long list, with its heading and introduction a level or two above.
  for (let outer = root.parentElement; !kind && outer && outer !== body; outer = outer.parentElement) {
    if (childrenOf(outer).some((child) => child.localName === 'p' && ownProse(child) > 40)) root = outer;
  }
  return root;
}

const isTwin = (one: Element, other: Element): boolean =>
  one.localName === other.localName && one.className.split(' ')[0] === other.className.split(' ')[0];

/** The blocks that Readability dropped, except for data, and headings and lists amid the text. */
function droppedFrom(parent: Element, readable: Set<Element>): Element[] {
  const isKept = (element: Element) => readable.has(element) || isData(element);
  const children = childrenOf(parent);
  const keeps = children.map((child) => has(child, isKept));
  const last = keeps.lastIndexOf(true);
  return children.flatMap((child, index) => {
    if (keeps[index]) return isData(child) ? [] : droppedFrom(child, readable);
    if (!(isHeading(child) || isBlock(child)) || child.localName === 'figure') return [];
    const isAmidText = index < last && !isLandmark(child);
    const isSection = children.some(
      (other, at) => keeps[at] && other.className !== '' && other.className === child.className,
    );
    const isText =
      (has(child, isParagraph) && (isAmidText || isSection) && !has(child, isComments)) ||
      named(/^(p|[uod]l|li|blockquote|aside)$/)(child) ||
      (has(child, isHeading) && textLength([child]) < 200 && !isMostlyLinks(child));
    return isText &&
      (isAmidText || !isMostlyLinks(child) || parent.localName === 'section') &&
      !hasFurnitureName(child)
      ? []
      : [child];
  });
}

function proseLength(root: Element, readable?: Set<Element>): number {
  const skipped = outermost(root, (element) => element.localName === 'a' || isFurniture(element, readable));
  return textLength([root]) - textLength(skipped);
}

/** The smallest container of the readable elements that leaves little prose outside. */
function containerOf(body: Element, readable: Set<Element>): Element {
  const enough = ENOUGH_PROSE * proseLength(body, readable);
  const parts = outermost(body, (element) => readable.has(element));
  for (let found = parts[0] ?? body; found !== body; found = found.parentElement ?? body) {
    if (isContainer(found) && found.contains(parts.at(-1) ?? found) && proseLength(found, readable) >= enough)
      return found;
  }
  return body;
}

function isFurniture(element: Element, readable: Set<Element> | undefined): boolean {
  if (element.localName === 'nav') return true;
  // A name alone proves little, since a page about cookies has a section of that id. Readability must agree.
  const isSuspect = isLandmark(element) || (readable ? hasFurnitureName(element) : isLinkList(element));
  if (!isSuspect) return false;
  const isContent = (inner: Element) =>
    /^(h1|pre|table|main)$/.test(inner.localName) || readable?.has(inner) === true;
  return !isContent(element) && !find(element, isContent) && !isAmidContent(element, readable);
}

/** Prose between the article's own paragraphs belongs to it, whatever it is called. */
function isAmidContent(element: Element, readable: Set<Element> | undefined): boolean {
  const neighbours = [element.previousElementSibling, element.nextElementSibling];
  return neighbours.every((other) => other && readable?.has(other)) && !isMostlyLinks(element);
}
