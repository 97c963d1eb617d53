// The signs by which the parts around a text are known: roles, names and linked headings.
import { ancestorsOf, attribute, childrenOf, find, named, outermost, textLength } from './dom.ts';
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
export const isComments = (one: Element) =>
  one.hasAttributes() &&
  (isBox(one) || one.localName === 'li') &&
  COMMENTS.test(nameOf(`${one.className} ${one.id}`));
/** For a page whose class names are generated. */
export const saysComments = ({ firstElementChild: first }: Element) =>
  first && isHeading(first) && COMMENTS_HEADING.test(first.textContent ?? '');

/** Inside the content, a header, footer or aside is a byline, an attribution or a note. */
export const isLandmark = (one: Element): boolean =>
  ROLE.test(attribute(one, 'role')) ||
  (/^(header|footer|aside)$/.test(one.localName) && !one.closest(CONTENT));

export type Teasers = ReturnType<typeof teasersIn>;

/** The short blocks and the posts whose heading leads to another page, and the lists that hold little else. */
export function teasersIn(body: Element) {
  const [seen, entries] = [new Set<Element>(), new Set<Element>()];
  for (const heading of outermost(body, isHeading)) {
    const link = heading.closest('a') ?? (isMostlyLinks(heading) && find(heading, isLink));
    if (!link || !/^[^#]+$/.test(attribute(link, 'href'))) continue;
    for (const one of ancestorsOf(heading.parentElement).filter((one) => !seen.has(one) && seen.add(one))) {
      const isPost = one.localName === 'article' && outermost(one, isHeading).indexOf(heading) < 2;
      if (isPost || textLength(one) < SHORT) entries.add(one);
    }
  }
  const lists = [...seen].filter((list) => {
    const own = childrenOf(list).filter((one) => entries.has(one));
    return own.length > 1 && textLength(own) > 0.8 * textLength(list);
  });
  return { entries, lists: new Set<Element | null>(lists) };
}
