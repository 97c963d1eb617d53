// What a news site puts among a story's paragraphs: bylines, labels, teasers and links to its other stories.
import { attribute, closest, letters, named, wordsIn } from '../dom.ts';
import type { Metadata } from '../metadata.ts';
import type { Outline } from './outline.ts';
import type { Part } from './part.ts';
import { isImage, isWritten } from './signs.ts';

/** The most text in a label such as "Advertisement", and in a byline. */
const [LABEL, BYLINE] = [25, 130];
const SENTENCE_END = /[.!?:…。！？।؟][\p{Pe}\p{Pf}\p{Pi}"']*$/u;

/** `spine` has the lines of the text, and all that holds them. */
export function removeNewsExtras(area: Part, outline: Outline, spine: Set<Part>, page: Metadata): void {
  const { headline, summary, text, teasers } = outline;
  const paragraphs = text.filter((line) => line.isParagraph);
  const [first, last] = [paragraphs[0]?.start ?? 0, paragraphs.at(-1)?.end ?? area.end];
  const mayBeByline = (part: Part) =>
    part.start <= first &&
    (part.isBlock || part.parent?.contains(headline)) &&
    ![headline, summary].some((one) => part.contains(one) || one?.contains(part));

  area.remove((part) => {
    if (part.hasData || part.length === 0) return false;
    if (mayBeByline(part) && repeatsNotes(part, page)) return true;
    if (page.published && isOnward(part, page.base)) return true;
    if (spine.has(part) || !part.isBlock) return false;
    if (isWritten(part))
      return part.start < first && !part.isHeading && part.isMostlyLinks && part.parent?.contains(headline);
    if (teasers.entries.has(part)) return true;
    if (!part.parent || !spine.has(part.parent)) return false;
    if (part.start > first && part.start < last && wrapsParagraph(part)) return false;
    const hasLinks = part.links > 0.15 * part.length;
    if (part.start > last) return hasLinks || !readsAsText(part);
    const isLabel = part.length < LABEL && !/\d/.test(wordsIn(part.element));
    return (
      (hasLinks || (isLabel && !part.find((one) => one.isHeading || isImage(one)))) && !readsAsText(part)
    );
  });
}

/** Some templates put a box round each paragraph. */
const wrapsParagraph = ({ tag, children: [only, more] }: Part): boolean =>
  tag === 'p' || (only !== undefined && !more && wrapsParagraph(only));

/** A box of prose, or with a quote, a list or a sentence. */
const readsAsText = (box: Part): boolean =>
  box.prose > 0.8 * box.length ||
  box.has(({ tag }) => tag === 'blockquote') ||
  (!box.isMostlyLinks && box.outermost(({ tag }) => tag === 'li' || tag === 'dd').length > 2) ||
  (!box.isMostlyLinks && !box.find((one) => one.tag === 'button') && SENTENCE_END.test(wordsIn(box.element)));

/** A line that gives the author or the date, which the notes have. */
function repeatsNotes(part: Part, { author, published }: Metadata): boolean {
  if (part.length > BYLINE || part.has((one) => one.isHeading || isImage(one))) return false;
  const [words, year] = [wordsIn(part.element), /\d{4}/.exec(published)?.[0]];
  const hasDate = year !== undefined && words.includes(year) && /\b\d\d?(\b|st|nd|rd|th)/.test(words);
  return (
    !SENTENCE_END.test(words) &&
    (hasDate || (letters(author) !== '' && letters(words).includes(letters(author))))
  );
}

/** A paragraph or a list that is little but links to other pages of the site. */
function isOnward(part: Part, base: string): boolean {
  if (!/^(p|ul)$/.test(part.tag) || !part.isMostlyLinks || part.find(isImage)) return false;
  const leadsOn = (url: string) =>
    url.startsWith(`${new URL(base).origin}/`) && !/#|\.(pdf|zip|docx?|xlsx?)$/.test(url);
  return (
    !closest(part.element, named(/^(li|blockquote)$/)) &&
    part.outermost(({ tag }) => tag === 'a').every(({ element }) => leadsOn(attribute(element, 'href')))
  );
}
