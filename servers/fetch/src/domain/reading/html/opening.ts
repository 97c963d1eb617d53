// Where a page's own text starts, by what the page says about itself.
import { find, letters, named, outermost } from './dom.ts';
import type { Metadata } from './metadata.ts';
import { isHeading, isMain, isProse } from './page-parts.ts';

export type Opening = ReturnType<typeof openingOf>;

const SUMMARY = /lead|intro|summary|standfirst|abstract/i;

/** The headline and the first paragraph. If that sums up the text, it belongs to it wherever it stands. */
export function openingOf(body: Element, metadata: Metadata) {
  const title = letters(metadata.headline);
  const share = (heading: Element, text = letters(heading.textContent)) =>
    title.includes(text) ? (text.length / title.length) * (heading.localName === 'h1' ? 1.5 : 1) : 0;
  const headings = outermost(body, named(/^(h[12]|nav)$/)).filter(isHeading);
  const [best] = headings.filter((one) => share(one) > 0.4).sort((a, b) => share(b) - share(a));
  const main = find(body, isMain);
  const headline = best ?? find(main ?? body, named(/^h1$/));

  const start = headline ?? main;
  const summary = letters(metadata.description).slice(0, 40);
  const isDescribed = (element: Element) =>
    summary.length > 20 && letters(element.textContent).includes(summary);
  const paragraphs: Element[] = [];
  let hasStarted = !start;
  find(body, (one) => {
    hasStarted ||= one === start;
    const isText = hasStarted && one !== headline && (isProse(one) || (isHeading(one) && isDescribed(one)));
    return isText && !one.closest('figure') && paragraphs.push(one) === 20;
  });
  const described = paragraphs.find((one) => isDescribed(one) && !one.closest('footer, aside'));
  const lead = described ?? paragraphs[0];
  const isNamed = SUMMARY.test(`${lead?.className} ${lead?.parentElement?.className}`);
  return { headline, lead, isSummary: described !== undefined || isNamed };
}
