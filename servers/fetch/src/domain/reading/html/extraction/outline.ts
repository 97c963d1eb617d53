// Where a page's own text is, by what the page says about itself. All the other rules go by this.
import { textContent } from 'domutils';
import { letters } from '../dom.ts';
import type { Metadata } from '../metadata.ts';
import type { Part } from './part.ts';
import { isMain, teasersIn } from './signs.ts';
import { textOf } from './text.ts';

export type Outline = ReturnType<typeof outlineOf>;

const SUMMARY = /lead|intro|summary|standfirst|abstract/i;

/**
 * `lead` is the first paragraph. `article` is the <article> round the headline, and `post` whatever is named like one
 * and holds both. A `summary` belongs to the text wherever it stands.
 */
export function outlineOf(body: Part, metadata: Metadata) {
  const title = letters(metadata.headline);
  const share = ({ tag, element }: Part, text = letters(textContent(element))) =>
    title.includes(text) ? (text.length / title.length) * (tag === 'h1' ? 1.5 : 1) : 0;
  const headings = body.outermost(({ tag }) => /^(h[12]|nav)$/.test(tag)).filter((one) => one.isHeading);
  const [best] = headings.filter((one) => share(one) > 0.4).sort((a, b) => share(b) - share(a));
  const main = body.find(isMain);
  const headline = best ?? (main ?? body).find(({ tag }) => tag === 'h1');

  const start = (headline ?? main)?.start ?? 0;
  const description = letters(metadata.description).slice(0, 40);
  const isDescribed = ({ element }: Part) =>
    description.length > 20 && letters(textContent(element)).includes(description);
  const isIn = (part: Part, tags: RegExp) => part.ancestors.some(({ tag }) => tags.test(tag));
  const paragraphs: Part[] = [];
  body.find((one) => {
    const isText = one.start > start && (one.isParagraph || (one.isHeading && isDescribed(one)));
    return isText && one.tag !== 'li' && !isIn(one, /^figure$/) && paragraphs.push(one) === 20;
  });
  const described = paragraphs.find((one) => isDescribed(one) && !isIn(one, /^(footer|aside)$/));
  const lead = described ?? paragraphs[0];
  const isNamed = SUMMARY.test(`${lead?.className} ${lead?.parent?.className}`);
  const isPost = (one: Part) =>
    one.contains(headline) && /article|post|entry|story/i.test(one.tag + one.className);
  const post = lead?.ancestors.slice(0, -1).find(isPost);
  const article = headline?.ancestors.find(({ tag }) => tag === 'article');
  const teasers = teasersIn(body);
  const text = textOf(body, headline, lead, teasers);
  return {
    headline,
    lead,
    summary: described || isNamed ? lead : undefined,
    main,
    article,
    post,
    teasers,
    text,
  };
}
