// What stands around a page's content: menus, banners, teasers and comments. A name alone proves little, since the
// content's own wrapper may be called "has-sidebar". So nothing is furniture that holds the start of the text.
import { ancestorsOf, attribute, find, has, named, outermost, textLength } from './dom.ts';
import type { Kind } from './kind.ts';
import type { Opening } from './opening.ts';
import { isData, isMain, isMostlyLinks, ownProse } from './page-parts.ts';
import * as signs from './signs.ts';

export function furnitureOf(body: Element, opening: Opening, teasers: signs.Teasers, kind: Kind): Element[] {
  const { headline, lead } = opening;
  const declared = find(body, (element) => attribute(element, 'itemprop') === 'articleBody');
  const holders = new Set([headline, lead, find(body, isMain), declared].flatMap((one) => ancestorsOf(one)));
  // A later part of the text is built like the first, whatever that is called.
  const heldClasses = new Set([...holders].flatMap(({ className }) => className || []));
  const isInText = (one: Element) => lead?.parentElement !== body && lead?.parentElement?.contains(one);
  const post = headline?.closest('article');
  const isPost = kind === 'article' || (!kind && post?.contains(lead ?? null));
  const half = ownProse([body]) / 2;

  function isFurniture(element: Element): boolean {
    const { localName: tag, className } = element;
    if (holders.has(element) || tag === 'nav') return !holders.has(element);
    const isNote = tag === 'aside' && isInText(element) && !isMostlyLinks(element);
    if (signs.isLandmark(element)) return !isNote && !find(element, named(/^pre$/));
    if (!signs.isBox(element) || !(isPost || element.hasAttributes())) return false;
    // A manual may have a section with the id "comments" or "cookies".
    const isSection = isInText(element) || tag === 'section' || heldClasses.has(className);
    const name = signs.nameOf(
      `${className} ${isSection && !find(element, signs.isComments) ? '' : element.id}`,
    );
    if (signs.COMMENTS.test(name)) return tag !== 'span' && (kind ? kind === 'article' : lead !== undefined);
    if (heldClasses.has(className)) return false;
    if (signs.FOREIGN.test(name) || (signs.LAYOUT.test(name) && ownProse([element]) < half))
      return /^(span|p)$/.test(tag) ? isMostlyLinks(element) : !has(element, isData);
    const isTrimming = kind === 'article' && tag !== 'span' && (tag === 'form' || signs.TRIMMINGS.test(name));
    if (isTrimming && textLength(element) < signs.SHORT) return !has(element, isData);
    if (!isPost || isInText(element)) return false;
    return signs.saysComments(element) || (!post?.contains(element) && teasers.lists.has(element));
  }
  return outermost(body, (element) => isData(element) || isFurniture(element)).filter((one) => !isData(one));
}
