import { textContent } from 'domutils';
import { attribute, closest, letters, named } from '../dom.ts';
import type { Metadata } from '../metadata.ts';
import type { Outline } from './outline.ts';
import { type Part, sum } from './part.ts';
import { isImage } from './signs.ts';

/** A shorter line may well stand twice, as "Pros" does in a comparison. */
const REPEATED = 40;
/** So short a box among the paragraphs is a label, such as "Advertisement". */
const LABEL = 25;

/** What a writer puts in a text, as opposed to the boxes of the site's template. */
const isWritten = ({ tag, isBlock, isHeading }: Part) =>
  !isBlock || isHeading || /^(p|[uod]l|li|d[dt]|blockquote|details)$/.test(tag);
const isQuote = ({ tag }: Part) => tag === 'blockquote';
const isList = (part: Part) =>
  !part.isMostlyLinks &&
  part.outermost(({ tag }) => tag === 'li' || tag === 'dd').length > (isWritten(part) ? 1 : 2);
const hasDigit = ({ element }: Part) => /\d/.test(textContent(element));

export function trimArticle(area: Part, outline: Outline, page: Metadata, isDeclared: boolean): void {
  const { headline, summary, text, teasers } = outline;
  const spine = new Set([...text, headline, summary].flatMap((line) => line?.ancestors ?? []));
  const paragraphs = text.filter((line) => line.isParagraph);
  const end = endOf(area, text);
  const [first, last] = [paragraphs[0]?.start ?? 0, paragraphs.at(-1)?.end ?? end];
  const start = headline && headline.start < first ? headline.start : 0;
  area.remove(
    (one) => one.isBlock && !spine.has(one) && (one.start > end || (one.end < start && !one.hasData)),
  );

  // In the news, boxes and links lead away from the text. In a guide or a manual they are part of it.
  const isNews =
    isDeclared && sum(text, 'line') > 0.45 * area.plain && !area.find(({ tag }) => /^(pre|code)$/.test(tag));
  function isExtra(part: Part): boolean {
    if (!part.isBlock || part.hasData || part.length === 0) return false;
    if (isNews && page.published && isOnward(part, page.base)) return true;
    if (spine.has(part)) return false;
    if (isNews && teasers.entries.has(part) && !isWritten(part)) return true;
    if (!part.parent || !spine.has(part.parent)) return false;
    if (!isNews) return part.start > last && !isWritten(part) && part.isMostlyLinks;
    const isProse = part.prose > 0.8 * part.length || isList(part) || part.has(isQuote);
    // Above the text stand its byline and buttons. The date stays unless the notes have it.
    if (part.start < first) return !isProse && !part.isHeading && Boolean(page.published || !hasDigit(part));
    if (isWritten(part)) return false;
    if (part.start > last) return !isProse || part.links > 0.15 * part.length;
    if (isProse) return false;
    return (
      part.links > 0.15 * part.length ||
      (part.length < LABEL && !hasDigit(part) && !part.find((one) => one.isHeading || isImage(one)))
    );
  }
  area.remove(isExtra);
  removeRepeats(area, spine, headline ? [headline, ...text] : text);
  trimEnd(area);
}

/** Where the article ends: with the container of its text, or with the last part that goes on in the same way. */
function endOf(area: Part, text: Part[]): number {
  const around = (text[0] ?? area).ancestors.filter((one) => area.contains(one));
  const holder = around.find((one) => !isWritten(one) && one.contains(text.at(-1))) ?? area;
  let [end, gain, best] = [holder.end, 0, Math.min(1500, 150 + 0.3 * sum(text, 'line'))];
  for (const part of area.outermost((one) => one.start > holder.end)) {
    const data = sum(part.isData ? [part] : part.outermost((one) => one.isData), 'plain');
    gain += (isWritten(part) ? part.plain : part.prose) + 2 * data - 4 * part.links;
    if (gain > best) [end, best] = [part.end, gain];
  }
  return end;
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

/** Takes out the lines around the text that only repeat it: pull quotes, and copies for another size of screen. */
function removeRepeats(area: Part, spine: Set<Part>, text: Part[]): void {
  const isCandidate = (one: Part) =>
    !spine.has(one) &&
    one.isBlock &&
    one.line === one.length &&
    one.length >= REPEATED &&
    !one.hasData &&
    !one.find(isImage);
  const lettersOf = ({ element }: Part) => letters(textContent(element));
  const lines = new Set(area.find(isCandidate) && text.map(lettersOf));
  area.remove((one) => isCandidate(one) && lines.has(lettersOf(one)));
}

/** Takes off the headings of parts that are gone, in which the text would end. */
function trimEnd(root: Part): void {
  const isContent = (one: Part) =>
    one.isHeading || one.isData || isImage(one) || (one.isBlock && one.line > 0);
  const last = root.outermost(isContent).findLast((one) => !one.isHeading);
  if (last && root.line === 0) root.remove((one) => one.start > last.end);
}
