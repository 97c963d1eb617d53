import { textContent } from 'domutils';
import { attribute } from '../dom.ts';
import { type Part, sum } from './part.ts';

const words = (list: string) => new RegExp(`(^|[\\s_-])(${list.replaceAll(' ', '|')})s?([\\s_-]|$)`);
const ROLE = /^(navigation|banner|contentinfo|complementary|search|dialog|alertdialog)$/;
const CONTENT = /^(article|section|blockquote|figure)$/;
export const COMMENTS = words('comment commentlist disqus respond');
const COMMENTS_HEADING = /^\W*(\d+ (comments?|replies|responses)|comments\W*\d*)\W*$/i;
const NOTICES = 'cookie consent gdpr newsletter';
export const NOTICE = words(NOTICES);
/** Text from elsewhere, which may well be longer than the page's own. */
export const FOREIGN = words(`${NOTICES} related(post)? recommend(ed|ation) popular trending`);
export const LAYOUT = words(
  'nav(bar|igation)? menu sidebar footer masthead breadcrumb shar(e|ing) social promo ad advert(isement)? editsection subscribe signup tags bio modal popup',
);
/** Around an article these are furniture too, but in a thread or a manual they are content. */
export const TRIMMINGS = words(
  '(post|entry|article)-?meta(data)? byline author credit copyright teaser cta categories',
);
export const CAPTION = words('(fig)?caption');
export const PICTURE = words('image img photo picture figure');
/** The most text in a teaser or a byline. */
export const SHORT = 600;

export const isBox = ({ tag }: Part) =>
  /^(div|section|aside|[uo]l|span|form|footer|table|article|p)$/.test(tag);
/** What a writer puts in a text, as opposed to the boxes of the site's template. */
export const isWritten = ({ tag, isBlock, isHeading }: Part) =>
  !isBlock || isHeading || /^(p|[uod]l|li|d[dt]|blockquote|details)$/.test(tag);
export const isImage = ({ tag }: Part) => tag === 'img';
export const isMain = ({ tag, element }: Part) => tag === 'main' || attribute(element, 'role') === 'main';
export const isComments = (part: Part) =>
  (isBox(part) || part.tag === 'li') && COMMENTS.test(`${part.name} ${part.id}`);
/** For a page whose class names are generated. */
export const saysComments = ({ children: [first] }: Part) =>
  first?.isHeading && COMMENTS_HEADING.test(textContent(first.element));

/** Inside the content, a header, footer or aside is a byline, an attribution or a note. */
export const isLandmark = (part: Part): boolean =>
  ROLE.test(attribute(part.element, 'role')) ||
  (/^(header|footer|aside)$/.test(part.tag) &&
    !part.ancestors.some((one) => CONTENT.test(one.tag) || isMain(one)));

export type Teasers = ReturnType<typeof teasersIn>;

/** The short blocks and the posts whose heading leads to another page, and the lists that hold little else. */
export function teasersIn(body: Part) {
  const [seen, entries] = [new Set<Part>(), new Set<Part>()];
  const isLink = (one: Part) => one.tag === 'a';
  for (const heading of body.outermost((one) => one.isHeading).filter((one) => one.isMostlyLinks)) {
    const link = heading.ancestors.find(isLink) ?? heading.find(isLink);
    if (!link || !/^[^#]+$/.test(attribute(link.element, 'href'))) continue;
    for (const one of heading.ancestors.slice(1).filter((one) => !seen.has(one) && seen.add(one))) {
      const isPost = one.tag === 'article' && one.outermost((part) => part.isHeading).indexOf(heading) < 2;
      if (isPost || one.length < SHORT) entries.add(one);
    }
  }
  const lists = [...seen].filter((list) => {
    const own = list.children.filter((one) => entries.has(one));
    return own.length > 1 && sum(own, 'length') > 0.8 * list.length;
  });
  return { entries, lists: new Set<Part | undefined>(lists) };
}
