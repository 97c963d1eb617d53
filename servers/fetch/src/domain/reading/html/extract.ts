import { attribute, childrenOf, named, outermost, textLength } from './dom.ts';
import { readableElements } from './readable.ts';

const FURNITURE_ROLE = /^(navigation|banner|contentinfo|complementary|search|dialog|alertdialog)$/;
const FURNITURE_NAME =
  /(^|[\s_-])(nav|navbar|navigation|menu|sidebar|footer|masthead|breadcrumbs?|cookies?|consent|share|social|related|newsletter|promo|ads?|advert|advertisement|editsection)([\s_-]|$)/i;

/** The least share of a page's prose that a guess at its content must hold. */
const ENOUGH_PROSE = 0.85;
const LONG_TEXT_PARAGRAPHS = 50;

const isMain = (element: Element) => element.localName === 'main' || attribute(element, 'role') === 'main';
const isContainer = named(/^(div|section|article|main)$/);
const linkLength = (root: Element): number => textLength(outermost(root, named(/^a$/)));
const only = (elements: Element[]) => (elements.length === 1 ? elements[0] : undefined);
const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

/**
 * The main content of a cleaned page, without its furniture. It is the whole body, untouched, where that would
 * drop most of the page. Readability only points at the content: its own output loses headings, tables and code.
 */
export function extract(body: Element): Element {
  // Menus may well outweigh a short article, so the links in them do not count as part of the page.
  const menus = outermost(body, (element) => isLandmark(element) || isLinkList(element));
  const pageLength = textLength([body]) - sum(menus.map(linkLength));
  const keepsMost = (length: number): boolean => length > 0 && length >= pageLength / 2;

  const main = only(outermost(body, isMain));
  const declared = main && keepsMost(textLength([main])) ? main : evidentArticle(body);
  const readable = declared ? undefined : readableElements(body);
  const root = readable ? containerOf(body, readable) : (declared ?? body);

  const isNote = (element: Element) =>
    root !== body && element.localName === 'aside' && !hasFurnitureName(element) && !isMostlyLinks(element);
  const furniture = outermost(root, (element) => !isNote(element) && isFurniture(element, readable));
  if (!keepsMost(textLength([root]) - textLength(furniture))) return body;
  for (const element of furniture) element.remove();

  // A headline often stands above the container of its text.
  const headline = outermost(body, named(/^h1$/)).at(-1);
  if (headline && !headline.contains(root) && !root.querySelector('h1'))
    root.insertBefore(headline, root.firstChild);
  return root;
}

function proseLength(root: Element, readable?: Set<Element>): number {
  const skipped = outermost(root, (element) => element.localName === 'a' || isFurniture(element, readable));
  return textLength([root]) - textLength(skipped);
}

/** The only `<article>`, or the home of a long run of paragraphs. Neither needs Readability, which is slow. */
function evidentArticle(body: Element): Element | undefined {
  const isLongText = (element: Element) =>
    isContainer(element) && childrenOf(element).filter(named(/^p$/)).length >= LONG_TEXT_PARAGRAPHS;
  const article = only(outermost(body, (element) => element.localName === 'article' || isLongText(element)));
  return article && proseLength(article) > ENOUGH_PROSE * proseLength(body) ? article : undefined;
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
  return (
    !isContent(element) && outermost(element, isContent).length === 0 && !isAmidContent(element, readable)
  );
}

/** Prose between the article's own paragraphs belongs to it, whatever it is called. */
function isAmidContent(element: Element, readable: Set<Element> | undefined): boolean {
  const neighbours = [element.previousElementSibling, element.nextElementSibling];
  return neighbours.every((other) => other && readable?.has(other)) && !isMostlyLinks(element);
}

function isLandmark(element: Element): boolean {
  const { localName } = element;
  if (localName === 'nav' || FURNITURE_ROLE.test(attribute(element, 'role'))) return true;
  if (localName !== 'header' && localName !== 'footer' && localName !== 'aside') return false;
  // Inside the content these are bylines, attributions and notes.
  return !element.closest('article, main, section, blockquote, figure, [role=main]');
}

const hasFurnitureName = (element: Element): boolean =>
  /^(div|aside|ul|span|form)$/.test(element.localName) &&
  FURNITURE_NAME.test(`${element.className} ${element.id}`);

const isMostlyLinks = (element: Element): boolean => linkLength(element) > textLength([element]) / 2;

const isLinkList = (element: Element): boolean => hasFurnitureName(element) && isMostlyLinks(element);
