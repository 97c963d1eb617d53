// What stands around a page's content: menus, banners, teasers and comments. A name alone proves little, since the
// content's own wrapper may be called "has-sidebar". So nothing is furniture that holds the start of the text.
import type { Kind } from './kind.ts';
import type { Outline } from './outline.ts';
import { type Part, sum } from './part.ts';
import * as signs from './signs.ts';

export function furnitureOf(body: Part, outline: Outline, kind: Kind): Part[] {
  const { headline, lead, main, article, post, text, teasers } = outline;
  const first = text.find((line) => line.isParagraph);
  const textLength = sum(text, 'line');
  const holders = new Set([headline, lead, first, main].flatMap((one) => one?.ancestors ?? []));
  // A later part of the text is built like the first, whatever that is called.
  const heldClasses = new Set([...holders].flatMap(({ className }) => className || []));
  const isInText = (one: Part) => lead?.parent !== body && lead?.parent?.contains(one);
  const isPost = kind === 'article' || (!kind && article?.contains(lead));
  // In a listing, what is popular or recommended is listed too.
  const foreign = kind === 'listing' ? signs.NOTICE : signs.FOREIGN;

  function isFurniture(part: Part) {
    const { tag, className } = part;
    if (holders.has(part) || tag === 'nav') return !holders.has(part);
    const isNote = tag === 'aside' && isInText(part) && !part.isMostlyLinks;
    if (signs.isLandmark(part)) return !isNote && !part.find((one) => one.tag === 'pre');
    if (!signs.isBox(part)) return false;
    // A manual may have a section with the id "comments" or "cookies".
    const isSection = isInText(part) || tag === 'section' || heldClasses.has(className);
    const name =
      !part.id || (isSection && !part.find(signs.isComments)) ? part.name : `${part.name} ${part.id}`;
    if (signs.COMMENTS.test(name)) return tag !== 'span' && (kind ? kind === 'article' : lead !== undefined);
    if (heldClasses.has(className)) return false;
    const isContent =
      part.plain > body.plain / 2 ||
      (!isPost && part.prose > 300 && part.links < part.prose * 0.2 && main?.contains(part));
    if (foreign.test(name) || (signs.LAYOUT.test(name) && !isContent))
      return /^(span|p)$/.test(tag) ? part.isMostlyLinks : !part.hasData;
    const isTrimming = kind === 'article' && tag !== 'span' && (tag === 'form' || signs.TRIMMINGS.test(name));
    if (isTrimming && part.length < signs.SHORT) return !part.hasData;
    if (!isPost || isInText(part)) return false;
    return (
      signs.saysComments(part) ||
      (!article?.contains(part) && teasers.lists.has(part) && (post || textLength > part.length))
    );
  }
  return body.outermost((part) => part.isData || isFurniture(part)).filter((one) => !one.isData);
}
