import { flattenCode, isCodeBlock, isGutterColumn } from './code.ts';
import { attribute, isElement, named, outermost, squeeze, walk } from './dom.ts';
import { iconName } from './icons.ts';
import { replaceFormula } from './math.ts';
import type { StyleRules } from './style-sheets.ts';
import { unseenIn } from './visibility.ts';

const MAX_OPTIONS = 30;

/** Removes what no reader sees, makes links absolute, and reduces code, formulas and embedded things to text. */
export function clean(body: Element, base: string, rules: StyleRules): void {
  // Found before anything is removed, since a selector or an icon's name may depend on that.
  const unseen = new Set(outermost(body, unseenIn(body, rules)));
  const icons = new Map(outermost(body, iconName).map((icon) => [icon, iconName(icon) ?? '']));
  walk(body, (element) => {
    const { localName: name } = element;
    if (replaceFormula(element)) return false;
    if (attribute(element, 'type') === 'checkbox' && element.parentElement?.localName === 'li')
      element.replaceWith(element.hasAttribute('checked') ? '☑ ' : '☐ ');
    else if (unseen.has(element) || isGutterColumn(element)) element.remove();
    else if (icons.has(element) && /^t[dh]$/.test(name)) element.textContent = icons.get(element) ?? '';
    else if (icons.has(element)) element.replaceWith(` ${icons.get(element)} `);
    else if (isCodeBlock(element)) flattenCode(element);
    else if (name === 'code') for (const part of outermost(element, (one) => unseen.has(one))) part.remove();
    else if (name === 'img') setTarget(element, 'src', base, attribute(element, 'data-src'));
    else if (/^(iframe|video|audio|object)$/.test(name)) replaceWithLink(element, base);
    else if (/^(svg|select|canvas|rt)$/.test(name)) element.replaceWith(wordsFor(element));
    // A permalink is emptied and not removed, since a URL's fragment may name it.
    else if (name === 'a' && isPermalink(element)) element.textContent = '';
    else {
      if (name === 'a') setTarget(element, 'href', base);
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
  const previous = element.previousSibling;
  if (!previous || !isElement(previous) || !isLabel(element) || !isLabel(previous)) return;
  const [left, right] = [previous.textContent ?? '', element.textContent ?? ''];
  const seam = `${left.slice(-2)}|${right.slice(0, 2)}`;
  const differ = previous.className !== element.className || previous.localName !== element.localName;
  const isApart =
    /[\p{Ll}\d%)]\|\p{Sc}\d|\d\p{Sc}\|\d|\s\p{Sc}\|\d\S|[\p{Ll}\d]{2}\|\p{Lu}\p{Ll}/u.test(seam) ||
    (differ && /\d\|[\d\p{Lu}]|\p{Ll}\|\d|\p{Ll}{2}\|\p{Lu}|[%:]\|\p{L}/u.test(seam)) ||
    (/\d[.,]\d\d$/.test(left) && /^\d/.test(right));
  if (isApart) element.before(' ');
}

/** The mark that documentation puts beside each heading. */
const isPermalink = (link: Element): boolean =>
  attribute(link, 'href').startsWith('#') &&
  /^(|[#¶§\u200b]|🔗)$/.test(squeeze(link.textContent)) &&
  !link.querySelector('img');

export function absolute(target: string, base: string): string | undefined {
  const url = target.trim() && URL.canParse(target, base) ? new URL(target, base) : undefined;
  return url && !/^(javascript|vbscript|data|blob|about):$/.test(url.protocol) ? url.href : undefined;
}

function setTarget(element: Element, name: string, base: string, target?: string): void {
  element.setAttribute(name, absolute(target || attribute(element, name), base) ?? '');
}

function replaceWithLink(embedded: Element, base: string): void {
  const link = embedded.ownerDocument.createElement('a');
  const source = attribute(embedded, 'src') || attribute(embedded, 'data');
  setTarget(link, 'href', base, source || attribute(embedded.querySelector('source') ?? embedded, 'src'));
  const kind = embedded.localName === 'iframe' ? 'page' : embedded.localName;
  link.textContent = attribute(link, 'href') && (attribute(embedded, 'title') || `Embedded ${kind}`);
  embedded.replaceWith(link, ' ');
}

/** A reading aid, the description of a drawing, the words in a diagram, or the choices of a menu. */
function wordsFor(element: Element): string {
  const [name, text] = [element.localName, squeeze(element.textContent)];
  if (name === 'rt') return `(${text})`;
  if (name === 'canvas')
    return ` [Drawing, not shown: ${attribute(element, 'aria-label') || text || 'no description'}] `;
  const parts = outermost(element, named(/^(text|foreignObject|option)$/i));
  const labels = parts.map(({ textContent }) => squeeze(textContent)).filter(Boolean);
  if (name === 'select' && labels.length > MAX_OPTIONS)
    labels.push(`and ${labels.splice(MAX_OPTIONS).length} more`);
  return labels.length > 0 ? ` [${name === 'select' ? 'Choices' : 'Diagram'}: ${labels.join(', ')}] ` : '';
}
