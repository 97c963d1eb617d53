// What stands around a page's content: menus, banners, teasers and comments. A name alone proves little, since the
// content's own wrapper may be called "has-sidebar". So nothing is furniture that holds the start of the text.
import { attribute, childrenOf, find, has, named, outermost, textLength } from './dom.ts';
import type { Metadata } from './metadata.ts';
import type { Opening } from './opening.ts';
import { isData, isHeading, isMain, isMostlyLinks, ownProse } from './page-parts.ts';

const words = (list: string) => new RegExp(`(^|[\\s_-])(${list})([\\s_-]|$)`);
const ROLE = /^(navigation|banner|contentinfo|complementary|search|dialog|alertdialog)$/;
const COMMENTS = words('comments?|commentlist|disqus|respond');
/** Text from elsewhere, which may well be longer than the page's own. */
const FOREIGN = words(
  'cookies?|consent|gdpr|related|relatedposts|recommended|recommendations?|popular|trending|newsletter',
);
const LAYOUT = words(
  'nav|navbar|navigation|menu|sidebar|footer|masthead|breadcrumbs?|share|sharing|social|promo|ads?|advert|advertisement|editsection|subscribe|signup|tags|bio|modal|popup',
);
/** Classes that describe an element or its topic, and do not name it: "has-comments", "tag-cookies", "part--ads". */
const STATE = /(?<=^|\s)(has|with|no|is|tag|category)-\S+|--\S+/g;
const TEASER_LENGTH = 600;

const isBox = named(/^(div|section|aside|[uo]l|span|form|footer|table|article|p)$/);
const nameOf = (text: string): string =>
  text
    .replaceAll(STATE, '')
    .replaceAll(/(?<=[a-z])(?=[A-Z])/g, '-')
    .toLowerCase();
const isComments = (element: Element) => COMMENTS.test(nameOf(`${element.className} ${element.id}`));
const COMMENTS_HEADING = /^\W*(\d+ (comments?|replies|responses)|comments\W*\d*)\W*$/i;
/** For a page whose class names are generated. */
const saysComments = (element: Element, first = element.firstElementChild): boolean =>
  /schema\.org\/(User)?Comment/.test(attribute(element, 'itemtype')) ||
  (first !== null && isHeading(first) && COMMENTS_HEADING.test(first.textContent ?? ''));

function isLandmark(element: Element): boolean {
  if (element.localName === 'nav' || ROLE.test(attribute(element, 'role'))) return true;
  // Inside the content these are bylines, attributions and notes.
  return (
    /^(header|footer|aside)$/.test(element.localName) &&
    !element.closest('article, main, section, blockquote, figure, [role=main]')
  );
}

/** A short block whose heading leads to another page. */
function isTeaser(element: Element): boolean {
  const heading = textLength([element]) < TEASER_LENGTH && find(element, isHeading);
  const link = heading && (heading.closest('a') ?? (isMostlyLinks(heading) && find(heading, named(/^a$/))));
  return link ? /^[^#]+$/.test(attribute(link, 'href')) : false;
}

export function furnitureOf(body: Element, { headline, lead }: Opening, kind: Metadata['kind']): Element[] {
  const holders = new Set<Element>();
  const declared = find(body, (element) => attribute(element, 'itemprop') === 'articleBody');
  for (const start of [headline, lead, find(body, isMain), declared])
    for (let at: Element | null | undefined = start; at; at = at.parentElement) holders.add(at);
  // A later part of the text is built like the first, whatever that is called.
  const heldClasses = new Set([...holders].flatMap(({ className }) => className || []));
  const isInText = (element: Element) =>
    lead?.parentElement !== body && lead?.parentElement?.contains(element);
  // Where the text starts in a comment, or nothing marks a post, the comments are what the page is for.
  const isReply = (one: Element) => one !== body && isComments(one) && !one.contains(headline ?? null);
  const isThread = kind === 'thread' || !lead || !(headline || kind) || [...holders].some(isReply);
  const post = headline?.closest('article');
  const isPost = kind === 'article' || post?.contains(lead ?? null);
  const half = ownProse([body]) / 2;

  function isFurniture(element: Element): boolean {
    if (holders.has(element)) return false;
    const isNote = element.localName === 'aside' && isInText(element) && !isMostlyLinks(element);
    if (isLandmark(element)) return element.localName === 'nav' || !(isNote || find(element, named(/^pre$/)));
    if (!isBox(element) || !(isPost || element.hasAttributes())) return false;
    // A manual may have a section with the id "comments" or "cookies".
    const isSection =
      isInText(element) || element.localName === 'section' || heldClasses.has(element.className);
    const name = nameOf(`${element.className} ${isSection && !find(element, isComments) ? '' : element.id}`);
    if (COMMENTS.test(name)) return !isThread && element.localName !== 'span';
    if (isPost && !isThread && !isInText(element) && saysComments(element)) return true;
    if (heldClasses.has(element.className)) return false;
    if (FOREIGN.test(name) || (LAYOUT.test(name) && ownProse([element]) < half))
      return /^(span|p)$/.test(element.localName) ? isMostlyLinks(element) : !has(element, isData);
    if (!isPost || isInText(element) || post?.contains(element)) return false;
    const teasers = childrenOf(element).filter(isTeaser);
    return teasers.length > 1 && textLength(teasers) > 0.8 * textLength([element]);
  }
  return outermost(body, (element) => isData(element) || isFurniture(element)).filter((one) => !isData(one));
}
