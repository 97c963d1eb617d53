// Finds a page's main content. First the furniture goes (furniture.ts). Documentation, threads and listings keep the
// rest. An article is narrowed further, to its text (text.ts) and what belongs among that (article.ts).
import { prependChild } from 'domutils';
import type { Metadata } from '../metadata.ts';
import { trimArticle } from './article.ts';
import { furnitureOf } from './furniture.ts';
import { kindOf } from './kind.ts';
import { outlineOf } from './outline.ts';
import { type Part, sum } from './part.ts';
import { isMain } from './signs.ts';

/** With less text than this, a page that does not call itself an article may as well be a listing or a question. */
const ARTICLE = 600;

export function extract(body: Part, metadata: Metadata): Part {
  const outline = outlineOf(body, metadata);
  const kind = kindOf(body, outline, metadata.kind);
  const furniture = furnitureOf(body, outline, kind);
  const gone = new Set(sum(furniture, 'length') < body.length ? furniture : []);
  body.remove((part) => gone.has(part));

  const { headline, summary, article } = outline;
  const lines = outline.text.filter((line) => !line.ancestors.some((one) => gone.has(one)));
  const linesIn = (part: Part) => lines.filter((line) => part.contains(line));
  const isWhole = kind === 'article' && article && sum(linesIn(article), 'line') > sum(lines, 'line') / 3;
  const area = isWhole ? article : kind === 'thread' ? body : contentArea(body);

  // A shop or a home page may call itself an article too, but no one text makes up much of it.
  const text = linesIn(area);
  const length = sum(text, 'line');
  const isArticle = kind
    ? kind === 'article' && length > area.plain / 4
    : length > Math.max(ARTICLE, 0.6 * area.plain) && !area.hasData;
  // Many a listing calls itself an article. Without a date, the text has to outweigh all else, links included.
  const mayBeListing = kind === 'article' && !metadata.published && length <= area.length / 2;
  if (isArticle && !mayBeListing) trimArticle(area, { ...outline, text }, metadata, kind === 'article');

  // The headline and a summary often stand above the container of the text, or a headline among breadcrumbs.
  const leads = isArticle && (headline?.start ?? 0) < (text[0]?.start ?? 0);
  const hoistsHeadline = area.contains(headline) ? leads : !area.find(({ tag }) => tag === 'h1');
  for (const part of [!area.contains(summary) && summary, hoistsHeadline && headline])
    if (part && !part.contains(area)) prependChild(area.element, part.element);
  return area;
}

/** The <main>, or the container of nearly all the text, unless other content stands beside it. */
function contentArea(root: Part): Part {
  const main = root.find(isMain);
  if (main && main.length >= root.length / 2 && main.prose >= root.prose / 2) return main;
  const inner = root.children.find(
    (one) => /^(div|section|article)$/.test(one.tag) && one.length >= 0.85 * root.length,
  );
  const isContent = (part: Part) => part.isData || part.isHeading || part.prose > 100 || isMain(part);
  const isAlone = inner && !root.children.some((other) => other !== inner && other.has(isContent));
  return isAlone ? contentArea(inner) : root;
}
