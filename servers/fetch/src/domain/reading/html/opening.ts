// Where a page's own text starts, by what the page says about itself.
import { attribute, find, isText, named, outermost, textLength, walk } from './dom.ts';
import type { Metadata } from './metadata.ts';
import { isBlock, isHeading, isMain, isMostlyLinks } from './page-parts.ts';

export interface Opening {
  headline: Element | undefined;
  /** The first paragraph. */
  lead: Element | undefined;
  /** Whether that sums up the text, and so belongs to it wherever it stands. */
  isSummary: boolean;
}

const SENTENCE = 50;

const letters = (text: string | null): string => (text ?? '').replaceAll(/[^\p{L}\d]/gu, '').toLowerCase();

export function openingOf(body: Element, { title, description }: Metadata): Opening {
  const titled = letters(title);
  const headings = outermost(body, named(/^(h[12]|nav)$/)).filter(named(/^h/));
  const share = (heading: Element) => {
    const text = letters(heading.textContent);
    return titled.includes(text) ? (text.length / titled.length) * (heading.localName === 'h1' ? 1.5 : 1) : 0;
  };
  const [best] = headings.filter((heading) => share(heading) > 0.4).sort((a, b) => share(b) - share(a));
  const main = find(body, isMain);
  const headline = best ?? find(main ?? body, named(/^h1$/));

  const isProse = (element: Element): boolean => {
    if (!/^(p|div|td|dd|blockquote)$/.test(element.localName) || textLength([element]) < SENTENCE)
      return false;
    if (element.localName === 'p') return !isMostlyLinks(element);
    const texts = Array.from(element.childNodes).filter(isText);
    return (
      textLength(texts) >= SENTENCE ||
      (!find(element, isBlock) && /[.!?。]\s*$/.test(element.textContent ?? '') && !isMostlyLinks(element))
    );
  };
  const start = headline ?? main;
  const summary = letters(description).slice(0, 40);
  const isDescribed = (element: Element) =>
    summary.length > 20 && letters(element.textContent).includes(summary);
  const paragraphs: Element[] = [];
  let hasStarted = !start;
  walk(body, (element) => {
    hasStarted ||= element === start;
    if (paragraphs.length === 20 || (element.localName === 'figure' && hasStarted) || element === headline)
      return false;
    return !(
      hasStarted &&
      (isProse(element) || (isHeading(element) && isDescribed(element))) &&
      paragraphs.push(element)
    );
  });
  const described = paragraphs.find((one) => isDescribed(one) && !one.closest('footer, aside'));
  const declared = find(body, (element) => attribute(element, 'itemprop') === 'articleBody');
  const lead = described ?? paragraphs.find((one) => declared?.contains(one)) ?? paragraphs[0];
  const isNamed = /lead|intro|summary|standfirst|abstract/i.test(
    `${lead?.className} ${lead?.parentElement?.className}`,
  );
  return { headline, lead, isSummary: described !== undefined || isNamed };
}
