import { attribute, find, named, squeeze } from './dom.ts';

/** The name of an icon that stands for a word, such as a tick in a table or a list. One on a control is decoration. */
export function iconName(element: Element): string | undefined {
  const isSvg = element.localName === 'svg';
  if (!isSvg && !element.hasAttribute('aria-label') && !element.hasAttribute('title')) return undefined;
  const isWordless = isSvg
    ? !find(element, named(/^(text|foreignObject)$/i))
    : /^(i|span|div|t[dh])$/.test(element.localName) &&
      !element.firstElementChild &&
      !/[\p{L}\d\p{S}]/u.test(element.textContent ?? '');
  const place = isWordless && element.closest('td, th, li, dd, p, a, button');
  const isCell = place && /^t[dh]$/.test(place.localName);
  const isMeant = place ? !named(/^(a|button)$/)(place) : isWordless && attribute(element, 'role') === 'img';
  if (!isMeant || (!isCell && attribute(element, 'aria-hidden') === 'true')) return undefined;
  const byId = (id: string) => element.ownerDocument.getElementById(id);
  const titleOf = (svg: Element | null) => svg && find(svg, named(/^title$/))?.textContent;
  const use = find(element, named(/^use$/));
  const name = squeeze(
    attribute(element, 'aria-label') ||
      titleOf(element) ||
      byId(attribute(element, 'aria-labelledby'))?.textContent ||
      (use && titleOf(byId((attribute(use, 'href') || attribute(use, 'xlink:href')).slice(1)))) ||
      (isCell ? attribute(element, 'title') : ''),
  );
  // Many an icon has its name beside it, for screen readers.
  const repeats = (one: Node | null) => one?.nodeName !== 'svg' && squeeze(one?.textContent ?? '') === name;
  return [element.previousSibling, element.nextSibling, element.nextElementSibling].some(repeats) ? '' : name;
}
