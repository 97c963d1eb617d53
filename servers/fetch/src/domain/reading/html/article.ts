// An article of prose: the elements that Readability would keep, and what belongs among them.
import { childrenOf, has, named, outermost, textLength } from './dom.ts';
import type { Metadata } from './metadata.ts';
import { isBlock, isData, isHeading, isMostlyLinks, isParagraph, ownProse } from './page-parts.ts';
import { readableElements } from './readable.ts';

/** With less prose than this, a page that does not call itself an article may as well be a listing or a question. */
const ARTICLE_PROSE = { declared: 100, undeclared: 600 };

/** The article in `area`, with what does not belong to it removed. Undefined if the page has many like parts instead. */
export function articleOf(area: Element, kind: Metadata['kind']): Element | undefined {
  const enough = ARTICLE_PROSE[kind ? 'declared' : 'undeclared'];
  if (textLength([area]) < enough) return undefined;
  const readable = readableElements(area);
  const parts = outermost(area, (element) => readable.has(element));
  let root = parts[0];
  while (root && !root.contains(parts.at(-1) ?? root)) root = root.parentElement ?? undefined;
  const prose = ownProse(parts);
  if (!root || prose < enough || prose < textLength(parts) / 2) return undefined;
  if (root.closest('aside, footer')) return undefined;

  const text = root;
  for (let part = text; part !== area && part.parentElement; part = part.parentElement) {
    const others = childrenOf(part.parentElement).filter((other) => other !== part);
    // A manual's page may be one long list, with its introduction a level or two above.
    if (!kind && others.some((other) => other.localName === 'p' && ownProse([other]) > 40))
      root = part.parentElement;
    // The posts of a thread, or the sections of a long text, are built alike, and Readability takes only the longest.
    const twins = others.filter((other) => isTwin(part, other));
    const bodies =
      part === text ? twins : twins.flatMap((twin) => outermost(twin, (one) => isTwin(text, one)));
    if (text.className === '' || ownProse(bodies) < prose / 10) continue;
    if (!kind) return undefined;
    for (const one of bodies)
      for (const element of [one, ...Array.from(one.querySelectorAll('*'))]) readable.add(element);
    root = part.parentElement;
    break;
  }

  const dropped = droppedFrom(root, readable);
  // Losing most of the prose is a sign of a page of many parts, unless it says that it is an article.
  if (!kind && ownProse(dropped) >= ownProse([root]) / 2) return undefined;
  for (const element of dropped) element.remove();
  return root;
}

const isTwin = (one: Element, other: Element): boolean =>
  one.localName === other.localName && one.className.split(' ')[0] === other.className.split(' ')[0];

/** The blocks that Readability dropped, except for data, and headings and lists that belong to the text. */
function droppedFrom(parent: Element, readable: Set<Element>): Element[] {
  const children = childrenOf(parent);
  const keeps = children.map((child) => has(child, (element) => readable.has(element) || isData(element)));
  const last = keeps.lastIndexOf(true);
  const keptClasses = new Set(children.filter((_, index) => keeps[index]).map(({ className }) => className));
  return children.flatMap((child, index) => {
    if (keeps[index]) return isData(child) ? [] : droppedFrom(child, readable);
    if (!isBlock(child)) return [];
    const isSection = child.className !== '' && keptClasses.has(child.className);
    const isText =
      (has(child, isParagraph) && (index < last || isSection)) ||
      named(/^(p|[uod]l|li|blockquote|aside)$/)(child) ||
      (has(child, isHeading) && textLength([child]) < 200 && !isMostlyLinks(child));
    return isText && (index < last || !isMostlyLinks(child) || parent.localName === 'section') ? [] : [child];
  });
}
