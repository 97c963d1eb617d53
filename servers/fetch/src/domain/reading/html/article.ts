// An article of prose: the elements that Readability would keep, and what belongs among them.
import { attribute, childrenOf, has, isElement, named, outermost, textLength, walk } from './dom.ts';
import type { Metadata } from './metadata.ts';
import { isBlock, isData, isHeading, isLink, isMostlyLinks, isParagraph, ownProse } from './page-parts.ts';
import { readableElements } from './readable.ts';

/** With less prose than this, a page that does not call itself an article may as well be a listing or a question. */
const ARTICLE_PROSE = { declared: 100, undeclared: 600 };

const isTwin = (one: Element, other: Element): boolean =>
  one.localName === other.localName && one.className.split(' ')[0] === other.className.split(' ')[0];

/** The article in `area`, with what does not belong to it removed. Undefined if the page has many like parts instead. */
export function articleOf(area: Element, isDeclared: boolean, page: Metadata): Element | undefined {
  const enough = ARTICLE_PROSE[isDeclared ? 'declared' : 'undeclared'];
  const readable = textLength(area) < enough ? new Set<Element>() : readableElements(area);
  const parts = outermost(area, (element) => readable.has(element));
  let root = parts[0];
  while (root && !root.contains(parts.at(-1) ?? root)) root = root.parentElement ?? undefined;
  const prose = ownProse(parts);
  const least = Math.max(enough, textLength(parts) / 2, ownProse(outermost(area, isParagraph)) / 3);
  if (!root || prose < least || root.closest('aside, footer')) return undefined;

  const text = root;
  for (let part = text; part !== area && part.parentElement; part = part.parentElement) {
    const others = childrenOf(part.parentElement).filter((other) => other !== part);
    // A manual's page may be one long list, with its introduction a level or two above.
    if (!isDeclared && ownProse(others.filter(named(/^p$/))) > 40) root = part.parentElement;
    // The posts of a thread, or the sections of a long text, are built alike, and Readability takes only the longest.
    const twins = others.filter((other) => isTwin(part, other));
    const bodies =
      part === text ? twins : twins.flatMap((twin) => outermost(twin, (one) => isTwin(text, one)));
    if (text.className === '' || ownProse(bodies) < prose / 10) continue;
    if (!isDeclared) return undefined;
    for (const body of bodies) walk(body, (element) => readable.add(body).add(element));
    root = part.parentElement;
    break;
  }

  const dropped = droppedFrom(root, readable);
  // Losing most of the prose is a sign of a page of many parts, unless it says that it is an article.
  if (!isDeclared && ownProse(dropped) >= ownProse([root]) / 2) return undefined;
  for (const element of dropped) element.remove();
  // In the news, these lead to other stories. In a manual they are part of the text.
  const isNews = isDeclared && page.published && !has(root, named(/^(pre|code)$/));
  for (const links of isNews ? outermost(root, (one) => isData(one) || isOnward(one, page.base)) : [])
    if (!isData(links)) links.remove();
  trim(root);
  return root;
}

/** The blocks that Readability dropped, except for data, and headings and lists that belong to the text. */
function droppedFrom(parent: Element, readable: Set<Element>): Element[] {
  const children = childrenOf(parent);
  const keeps = children.map((child) => has(child, (element) => readable.has(element) || isData(element)));
  const last = keeps.lastIndexOf(true);
  const keptClasses = new Set(children.flatMap(({ className }, at) => (keeps[at] && className) || []));
  return children.flatMap((child, index) => {
    if (keeps[index]) return isData(child) ? [] : droppedFrom(child, readable);
    if (!isBlock(child)) return [];
    const isText =
      (has(child, isParagraph) && (index < last || keptClasses.has(child.className))) ||
      named(/^(p|[uod]l|li|blockquote|aside)$/)(child) ||
      (has(child, isHeading) && textLength(child) < 200 && !isMostlyLinks(child));
    return isText && (index < last || !isMostlyLinks(child) || parent.localName === 'section') ? [] : [child];
  });
}

/** A paragraph or a list that is little but links to other pages of the site. */
function isOnward(element: Element, base: string): boolean {
  if (!named(/^(p|ul)$/)(element) || !isMostlyLinks(element) || has(element, named(/^img$/))) return false;
  const leadsOn = (url: string) =>
    url.startsWith(`${new URL(base).origin}/`) && !/#|\.(pdf|zip|docx?|xlsx?)$/.test(url);
  return (
    !element.closest('li, blockquote') &&
    outermost(element, isLink).every((link) => leadsOn(attribute(link, 'href')))
  );
}

/** Takes off the headings of parts that are gone, in which the text would end. */
function trim(parent: Node): void {
  for (let last = parent.lastChild; last; last = parent.lastChild) {
    const element = isElement(last) ? last : undefined;
    if (element && isBlock(element) && !isHeading(element) && !isData(element)) trim(element);
    const isEmpty = textLength(last) === 0 && !(element && has(element, named(/^img$/)));
    if (!isEmpty && !(element && isHeading(element))) return;
    last.remove();
  }
}
