// An article runs from its headline to the end of its text. This takes out what else stands there.
import { has, letters, named, wordsIn } from '../dom.ts';
import type { Metadata } from '../metadata.ts';
import { attachCaptions } from './captions.ts';
import { removeNewsExtras } from './news.ts';
import type { Outline } from './outline.ts';
import { type Part, sum } from './part.ts';
import { isImage, isWritten } from './signs.ts';

/** A shorter line may well stand twice, as "Pros" does in a comparison. */
const REPEATED = 40;
/** How much text beside a declared article's container belongs to it: a share of its own, within these bounds. */
const SEQUEL = { share: 0.3, least: 150, most: 1500 };

export function trimArticle(area: Part, outline: Outline, page: Metadata, isDeclared: boolean): void {
  const { headline, summary, text } = outline;
  const spine = new Set([...text, headline, summary].flatMap((line) => line?.ancestors ?? []));
  const length = sum(text, 'line');
  attachCaptions(area, spine);
  const start = headline && headline.start < (text[0]?.start ?? 0) ? headline.start : 0;
  const end = endOf(area, text, isDeclared ? Math.min(SEQUEL.most, SEQUEL.least + SEQUEL.share * length) : 0);
  // Above the headline there may be a notice, such as that a manual is out of date.
  const isNotice = (one: Part) => one.hasData || (!isDeclared && one.prose > 0.8 * one.length);
  area.remove(
    (one) => one.isBlock && !spine.has(one) && (one.start > end || (one.end < start && !isNotice(one))),
  );

  // In the news, boxes and links lead away from the text. In a guide or a manual they are part of it.
  const isNews =
    isDeclared && length > 0.45 * area.plain && !area.find(({ tag }) => /^(pre|code)$/.test(tag));
  if (isNews) removeNewsExtras(area, outline, spine, page);

  // Pull quotes, and copies for another size of screen, only repeat the text. A refrain stays.
  const lettersOf = (part?: Part) => letters(wordsIn(part?.element));
  const mayRepeat = (one: Part) =>
    !spine.has(one) && one.isBlock && one.line === one.length && one.length >= REPEATED;
  const counts = new Map<string, number>();
  for (const line of area.find(mayRepeat) ? [headline, ...text].map(lettersOf) : [])
    counts.set(line, (counts.get(line) ?? 0) + 1);
  area.remove(
    (one) => mayRepeat(one) && !one.hasData && !one.find(isImage) && counts.get(lettersOf(one)) === 1,
  );

  // The text would end in the headings of parts that are gone.
  const isOnlyImage = (one: Part) => one.length === 0 && has(one.element, named(/^img$/));
  const isContent = (one: Part) =>
    one.isHeading || one.isData || isOnlyImage(one) || (one.isBlock && one.line > 0);
  const last = area.outermost(isContent).findLast((one) => !one.isHeading);
  if (last && area.line === 0) area.remove((one) => one.start > last.end);
}

/** The article ends with the container of its text, or as far on as prose and data outweigh links by over `least`. */
function endOf(area: Part, text: Part[], least: number): number {
  const holder = text[0]?.ancestors.find((one) => !isWritten(one) && one.contains(text.at(-1))) ?? area;
  let [end, gain, best] = [holder.end, 0, least];
  for (const part of area.outermost((one) => one.start > holder.end)) {
    gain += (isWritten(part) ? part.plain : part.prose) - 4 * part.links;
    if (gain > best || (part.hasData && part.links < part.length / 5 && gain > -least))
      [end, best] = [part.end, Math.max(gain, best)];
  }
  return end;
}
