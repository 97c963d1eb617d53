import { flattenCode, isCodeBlock, isGutter } from './code.ts';
import { attribute, isElement, named, outermost, squeeze, walk } from './dom.ts';
import { iconsIn } from './icons.ts';
import { replaceFormula } from './math.ts';
import type { StyleRule } from './style-sheets.ts';
import { unseenIn } from './visibility.ts';

const MAX_OPTIONS = 30;

/** Removes what no reader sees, makes links absolute, and reduces code, formulas and embedded things to text. */
export function clean(body: Element, base: string, rules: StyleRule[]): void {
  const isUnseen = unseenIn(body, rules);
  const icons = iconsIn(body);
  walk(body, (element) => {
    if (replaceFormula(element)) return false;
    if (isUnseen(element) || isColumnOfLineNumbers(element)) {
      if (attribute(element, 'type') === 'checkbox' && element.parentElement?.localName === 'li') {
        element.replaceWith(element.hasAttribute('checked') ? '☑ ' : '☐ ');
      } else element.remove();
      return false;
    }
    const icon = icons.get(element);
    if (icon) {
      if (/^t[dh]$/.test(element.localName)) element.textContent = icon;
      else element.replaceWith(` ${icon} `);
      return false;
    }
    switch (element.localName) {
      case 'code':
        if (isCodeBlock(element)) flattenCode(element);
        else for (const unseen of outermost(element, isUnseen)) unseen.remove();
        return false;
      case 'pre':
      case 'textarea':
        if (squeeze(element.textContent) === '') element.remove();
        else flattenCode(element);
        return false;
      case 'img':
        setTarget(element, 'src', attribute(element, 'data-src') || attribute(element, 'src'), base);
        return false;
      case 'iframe':
      case 'video':
      case 'audio':
      case 'object':
        replaceWithLink(element, base);
        return false;
      case 'svg':
      case 'select':
        replaceWithLabels(element);
        return false;
      case 'canvas':
        element.replaceWith(
          ` [Drawing, not shown: ${attribute(element, 'aria-label') || squeeze(element.textContent) || 'no description'}] `,
        );
        return false;
      case 'rt':
        element.replaceWith(`(${squeeze(element.textContent)})`);
        return false;
      case 'a':
        if (isPermalink(element)) {
          removeKeepingId(element);
          return false;
        }
        setTarget(element, 'href', attribute(element, 'href'), base);
    }
    separateFromPrevious(element);
    return true;
  });
}

const isColumnOfLineNumbers = (element: Element): boolean =>
  /^(td|div|pre)$/.test(element.localName) &&
  element.className !== '' &&
  element.nextElementSibling !== null &&
  isGutter(element) &&
  (element.nextElementSibling.localName === 'pre' ||
    /code/.test(element.nextElementSibling.className) ||
    element.nextElementSibling.querySelector('pre, code') != null);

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
function isPermalink(link: Element): boolean {
  return (
    attribute(link, 'href').startsWith('#') &&
    /^(|[#¶§\u200b]|🔗)$/.test(squeeze(link.textContent)) &&
    !link.querySelector('img')
  );
}

/** A URL's fragment may name it. */
function removeKeepingId(link: Element): void {
  const anchor = link.ownerDocument.createElement('span');
  anchor.id = link.id || attribute(link, 'name');
  link.replaceWith(anchor);
}

export function absolute(target: string, base: string): string | undefined {
  const url = target.trim() && URL.canParse(target, base) ? new URL(target, base) : undefined;
  return url && !/^(javascript|vbscript|data|blob|about):$/.test(url.protocol) ? url.href : undefined;
}

function setTarget(element: Element, name: string, target: string, base: string): void {
  const url = absolute(target, base);
  if (url) element.setAttribute(name, url);
  else element.removeAttribute(name);
}

function replaceWithLink(embedded: Element, base: string): void {
  const link = embedded.ownerDocument.createElement('a');
  const source =
    attribute(embedded, 'src') ||
    attribute(embedded, 'data') ||
    embedded.querySelector('source')?.getAttribute('src');
  setTarget(link, 'href', source ?? '', base);
  const kind = embedded.localName === 'iframe' ? 'page' : embedded.localName;
  link.textContent = link.hasAttribute('href') ? attribute(embedded, 'title') || `Embedded ${kind}` : '';
  embedded.replaceWith(link, ' ');
}

/** The words in a diagram, or the choices of a menu. */
function replaceWithLabels(element: Element): void {
  const labels = outermost(element, named(/^(text|foreignObject|option)$/i))
    .map(({ textContent }) => squeeze(textContent))
    .filter(Boolean);
  const isMenu = element.localName === 'select';
  const shown =
    isMenu && labels.length > MAX_OPTIONS
      ? [...labels.slice(0, MAX_OPTIONS), `and ${labels.length - MAX_OPTIONS} more`]
      : labels;
  element.replaceWith(shown.length > 0 ? ` [${isMenu ? 'Choices' : 'Diagram'}: ${shown.join(', ')}] ` : '');
}
