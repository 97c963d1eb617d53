// Finds a page's main content. First the furniture goes (furniture.ts). Documentation, threads and listings keep the
// rest. An article of prose is narrowed further, to what Readability would keep and what belongs among it (article.ts).
import { articleOf } from './article.ts';
import { childrenOf, find, has, named, outermost, type Test, textLength } from './dom.ts';
import { furnitureOf } from './furniture.ts';
import { kindOf } from './kind.ts';
import type { Metadata } from './metadata.ts';
import { openingOf } from './opening.ts';
import { isData, isHeading, isMain, isMostlyLinks, isParagraph, ownProse } from './page-parts.ts';
import { teasersIn } from './signs.ts';

/** From here on Readability takes much time, and is not asked about a page that is hardly anything but text. */
const LONG_TEXT = 30_000;

const isText = (element: Element) => element.localName === 'p' || isHeading(element) || isData(element);
/** Readability drops these, and they make up much of documentation. */
const isReference = (element: Element) =>
  element.localName === 'code' || isData(element) || (element.localName === 'dl' && !isMostlyLinks(element));

export function extract(body: Element, metadata: Metadata): Element {
  const opening = openingOf(body, metadata);
  const { headline, lead, isSummary } = opening;
  const teasers = teasersIn(body);
  const kind = kindOf(body, opening, teasers, metadata.kind);
  const furniture = furnitureOf(body, opening, teasers, kind);
  if (textLength(furniture) < textLength(body)) for (const element of furniture) element.remove();

  const post = kind === 'article' ? headline?.closest('article') : null;
  const isWhole =
    post?.contains(lead ?? null) && ownProse([post]) > ownProse(outermost(body, isParagraph)) / 4;
  const area = (isWhole && post) || (kind === 'thread' ? body : contentArea(body));
  const length = textLength(area);
  const shareOf = (test: Test) => textLength(outermost(area, test)) / length;
  const isPlain = () => length > LONG_TEXT && shareOf(isText) > 0.95;
  const isProse = (kind === 'article' || !kind) && shareOf(isReference) < 0.2 && !isPlain();
  const article = isProse && articleOf(area, kind === 'article', metadata);
  const root = article || area;

  // The headline and a summary often stand above the container of the text.
  for (const part of [isSummary && lead, !find(root, named(/^h1$/)) && headline])
    if (part && !root.contains(part) && !part.contains(root)) root.insertBefore(part, root.firstChild);
  return root;
}

/** The <main>, or the container of nearly all the text, unless other content stands beside it. */
function contentArea(root: Element): Element {
  const length = textLength(root);
  const main = find(root, isMain);
  if (main && textLength(main) >= length / 2) return main;
  const children = childrenOf(root);
  const isContainer = named(/^(div|section|article)$/);
  const inner = children.find((one) => isContainer(one) && textLength(one) >= 0.85 * length);
  const isContent = (part: Element) => isData(part) || isHeading(part) || isParagraph(part) || isMain(part);
  const isAlone = inner && !children.some((other) => other !== inner && has(other, isContent));
  return isAlone ? contentArea(inner) : root;
}
