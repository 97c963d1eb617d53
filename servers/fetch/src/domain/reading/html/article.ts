// An article of prose: the elements that Readability would keep, and what belongs among them.
import { childrenOf, has, named, outermost, textLength } from './dom.ts';
import type { Metadata } from './metadata.ts';
import {
  hasFurnitureName,
  isComments,
  isData,
  isHeading,
  isLandmark,
  isMostlyLinks,
  isParagraph,
  ownProse,
} from './page-parts.ts';

/** With less prose than this, a page that does not call itself an article may as well be a listing or a question. */
const ARTICLE_PROSE = { declared: 250, undeclared: 800 };

const isBlock = named(
  /^(div|p|[uod]l|li|table|section|article|main|nav|aside|header|footer|form|blockquote|figure)$/,
);

/** The container of the readable elements, if they are an article and no like content stands beside it. */
export function articleOf(
  body: Element,
  readable: Set<Element>,
  kind: Metadata['kind'],
): Element | undefined {
  const parts = outermost(body, (element) => readable.has(element));
  let root = parts[0];
  while (root && !root.contains(parts.at(-1) ?? root)) root = root.parentElement ?? undefined;
  const prose = ownProse(parts);
  if (!root || prose < ARTICLE_PROSE[kind ? 'declared' : 'undeclared'] || prose < textLength(parts) / 2)
    return undefined;

  if (isInLandmark(root)) return undefined;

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
    if (ownProse(bodies) < prose / 10 || root.className === '') continue;
    if (!kind) return undefined;
    for (const one of bodies)
      for (const element of [one, ...Array.from(one.querySelectorAll('*'))]) readable.add(element);
    return part.parentElement;
  }
  // A manual's page may be one long list, with its heading and introduction a level or two above.
  for (let outer = root.parentElement; !kind && outer && outer !== body; outer = outer.parentElement) {
    if (childrenOf(outer).some((child) => child.localName === 'p' && ownProse([child]) > 40)) root = outer;
  }
  return root;
}

const isInLandmark = (element: Element | null): boolean =>
  element !== null && (isLandmark(element) || isInLandmark(element.parentElement));

const isTwin = (one: Element, other: Element): boolean =>
  one.localName === other.localName && one.className.split(' ')[0] === other.className.split(' ')[0];

/** The blocks that Readability dropped, except for data, and headings and lists that belong to the text. */
export function droppedFrom(parent: Element, readable: Set<Element>): Element[] {
  const isKept = (element: Element) => readable.has(element) || isData(element);
  const children = childrenOf(parent);
  const keeps = children.map((child) => has(child, isKept));
  const last = keeps.lastIndexOf(true);
  const keptClasses = new Set(children.filter((_, index) => keeps[index]).map(({ className }) => className));
  return children.flatMap((child, index) => {
    if (keeps[index]) return isData(child) ? [] : droppedFrom(child, readable);
    if (!(isHeading(child) || isBlock(child)) || child.localName === 'figure') return [];
    const precedesText = index < last && !isLandmark(child);
    const isSection = child.className !== '' && keptClasses.has(child.className);
    const isText =
      (has(child, isParagraph) && (precedesText || isSection) && !has(child, isComments)) ||
      named(/^(p|[uod]l|li|blockquote|aside)$/)(child) ||
      (has(child, isHeading) && textLength([child]) < 200 && !isMostlyLinks(child));
    return isText &&
      (precedesText || !isMostlyLinks(child) || parent.localName === 'section') &&
      !hasFurnitureName(child)
      ? []
      : [child];
  });
}
