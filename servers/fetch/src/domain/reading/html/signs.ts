// The signs by which the parts around a text are known: roles, names and linked headings.
import { attribute, childrenOf, find, named, outermost, textLength } from './dom.ts';
import { isHeading, isLink, isMostlyLinks } from './page-parts.ts';

const words = (list: string) => new RegExp(`(^|[\\s_-])(${list.replaceAll(' ', '|')})s?([\\s_-]|$)`);
const ROLE = /^(navigation|banner|contentinfo|complementary|search|dialog|alertdialog)$/;
const CONTENT = 'article, main, section, blockquote, figure, [role=main]';
export const COMMENTS = words('comment commentlist disqus respond');
const COMMENTS_HEADING = /^\W*(\d+ (comments?|replies|responses)|comments\W*\d*)\W*$/i;
/** Text from elsewhere, which may well be longer than the page's own. */
export const FOREIGN = words(
  'cookie consent gdpr related(post)? recommend(ed|ation) popular trending newsletter',
);
export const LAYOUT = words(
  'nav(bar|igation)? menu sidebar footer masthead breadcrumb shar(e|ing) social promo ad advert(isement)? editsection subscribe signup tags bio modal popup',
);
/** Around an article these are furniture too, but in a thread or a manual they are content. */
export const TRIMMINGS = words(
  '(post|entry|article)-?meta(data)? byline author credit copyright teaser cta categories',
);
/** Classes that describe an element or its topic, and do not name it: "has-comments", "tag-cookies", "part--ads". */
const STATE = /(?<=^|\s)(has|with|no|is|tag|category)-\S+|--\S+/g;
/** The most text in a teaser or a byline. */
export const SHORT = 600;

export const isBox = named(/^(div|section|aside|[uo]l|span|form|footer|table|article|p)$/);
export const nameOf = (text: string) =>
  text
    .replaceAll(STATE, '')
    .replaceAll(/\B(?=[A-Z][a-z])/g, '-')
    .toLowerCase();
export const isComments = (one: Element) => isBox(one) && COMMENTS.test(nameOf(`${one.className} ${one.id}`));
/** For a page whose class names are generated. */
export const saysComments = ({ firstElementChild: first }: Element) =>
  first && isHeading(first) && COMMENTS_HEADING.test(first.textContent ?? '');

/** Inside the content, a header, footer or aside is a byline, an attribution or a note. */
export const isLandmark = (one: Element): boolean =>
  ROLE.test(attribute(one, 'role')) ||
  (/^(header|footer|aside)$/.test(one.localName) && !one.closest(CONTENT));

/** A short block, or one post of many, with a heading that leads to another page. */
export function isTeaser(element: Element): boolean {
  const linkOf = (heading: Element) =>
    heading.closest('a') ?? (isMostlyLinks(heading) && find(heading, isLink));
  const leadsOn = (heading: Element) => /^[^#]+$/.test(attribute(linkOf(heading) || heading, 'href'));
  const isShort = element.localName === 'article' || textLength(element) < SHORT;
  return isShort && outermost(element, isHeading).slice(0, 2).some(leadsOn);
}

export function isTeaserList(element: Element): boolean {
  const teasers = element.firstElementChild?.nextElementSibling ? childrenOf(element).filter(isTeaser) : [];
  return teasers.length > 1 && textLength(teasers) > 0.8 * textLength(element);
}
