import { type Element, isTag } from 'domhandler';
import { removeElement, textContent } from 'domutils';
import { flattenCode, isCodeBlock, isGutterColumn } from './code.ts';
import {
  attribute,
  classOf,
  create,
  find,
  insertBefore,
  named,
  outermost,
  parentOf,
  replace,
  walk,
  wordsIn,
} from './dom.ts';
import { iconsIn } from './icons.ts';
import { replaceFormula } from './math.ts';
import type { StyleRules } from './style-sheets.ts';
import { unseenIn } from './visibility.ts';

const MAX_OPTIONS = 30;

/** Removes what no reader sees, makes links absolute, and reduces code, formulas and embedded things to text. */
export function clean(body: Element, base: string, rules: StyleRules): void {
  // Found before anything is removed, since a selector or an icon's name may depend on that.
  const [unseen, icons] = [new Set(outermost(body, unseenIn(body, rules))), iconsIn(body)];
  walk(body, (element) => {
    const { name, attribs } = element;
    if (replaceFormula(element)) return false;
    if (attribs.type === 'checkbox' && parentOf(element)?.name === 'li')
      replace(element, 'checked' in attribs ? '☑ ' : '☐ ');
    else if (unseen.has(element) || isGutterColumn(element)) removeElement(element);
    else if (icons.has(element) && /^t[dh]$/.test(name))
      replace(element, create(name, attribs, icons.get(element) ?? ''));
    else if (icons.has(element)) replace(element, ` ${icons.get(element)} `);
    else if (isCodeBlock(element)) flattenCode(element);
    else if (name === 'code') outermost(element, (one) => unseen.has(one)).forEach(removeElement);
    else if (name === 'img') attribs.src = sourceOf(element, base);
    else if (/^(iframe|video|audio|object)$/.test(name)) replaceWithLink(element, base);
    else if (/^(svg|select|canvas|rt)$/.test(name)) replace(element, wordsFor(element));
    // A permalink is emptied and not removed, since a URL's fragment may name it.
    else if (name === 'a' && isPermalink(element)) element.children = [];
    else {
      if (name === 'a') attribs.href = absolute(attribs.href, base) ?? '';
      separateFromPrevious(element);
      return true;
    }
    return false;
  });
}

const isLabel = named(/^(span|a|b|strong|del|s|ins|small|time|label|button|data|bdi)$/);

/**
 * Styles keep two prices or labels apart that the markup joins. But editors also split one word over several spans,
 * so a space goes only where the two could not be parts of one word or number.
 */
function separateFromPrevious(element: Element): void {
  const previous = element.prev;
  if (!previous || !isTag(previous) || !isLabel(element) || !isLabel(previous)) return;
  const [left, right] = [textContent(previous), textContent(element)];
  const seam = `${left.slice(-2)}|${right.slice(0, 2)}`;
  const differ = classOf(previous) !== classOf(element) || previous.name !== element.name;
  const isApart =
    /[\p{Ll}\d%)]\|\p{Sc}\d|\d\p{Sc}\|\d|\s\p{Sc}\|\d\S|[\p{Ll}\d]{2}\|\p{Lu}\p{Ll}/u.test(seam) ||
    (differ && /\d\|[\d\p{Lu}]|\p{Ll}\|\d|\p{Ll}{2}\|\p{Lu}|[%:]\|\p{L}/u.test(seam)) ||
    (/\d[.,]\d\d$/.test(left) && /^\d/.test(right));
  if (isApart) insertBefore(element, ' ');
}

/** The mark that documentation puts beside each heading. */
const isPermalink = (link: Element): boolean =>
  attribute(link, 'href').startsWith('#') &&
  /^(|[#¶§\u200b]|🔗)$/.test(wordsIn(link)) &&
  !find(link, named(/^img$/));

export function absolute(target: string | undefined, base: string): string | undefined {
  const url = target?.trim() ? URL.parse(target, base) : null;
  return url && !/^(javascript|vbscript|data|blob|about):$/.test(url.protocol) ? url.href : undefined;
}

/** An image that loads late has a placeholder for its `src`, and the real one in another attribute. */
function sourceOf({ attribs }: Element, base: string): string {
  const firstOfSet = (attribs['data-srcset'] ?? attribs.srcset)?.trim().split(/,?\s/, 1)[0];
  const sources = [
    attribs['data-src'],
    attribs['data-lazy-src'],
    attribs['data-original'],
    attribs.src,
    firstOfSet,
  ];
  return sources.map((source) => absolute(source, base)).find(Boolean) ?? '';
}

function replaceWithLink(embedded: Element, base: string): void {
  const { src, data, title } = embedded.attribs;
  const href = absolute(src || data || find(embedded, named(/^source$/))?.attribs.src, base) ?? '';
  const kind = embedded.name === 'iframe' ? 'page' : embedded.name;
  replace(embedded, create('a', { href }, href && (title || `Embedded ${kind}`)), ' ');
}

/** A reading aid, the description of a drawing, the words in a diagram, or the choices of a menu. */
function wordsFor(element: Element): string {
  const { name } = element;
  if (name === 'rt') return `(${wordsIn(element)})`;
  if (name === 'canvas')
    return ` [Drawing, not shown: ${attribute(element, 'aria-label') || wordsIn(element) || 'no description'}] `;
  const labels = outermost(element, named(/^(text|foreignObject|option)$/)).flatMap(
    (one) => wordsIn(one) || [],
  );
  if (name === 'select' && labels.length > MAX_OPTIONS)
    labels.push(`and ${labels.splice(MAX_OPTIONS).length} more`);
  return labels.length > 0 ? ` [${name === 'select' ? 'Choices' : 'Diagram'}: ${labels.join(', ')}] ` : '';
}
