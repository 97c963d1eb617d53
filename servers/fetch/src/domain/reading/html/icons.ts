import { type AnyNode, type Element, isTag } from 'domhandler';
import { nextElementSibling, textContent } from 'domutils';
import { attribute, closest, find, named, outermost, squeeze, walk, wordsIn } from './dom.ts';

/** The names of the icons that stand for a word, such as a tick in a table or a list. One on a control is decoration. */
export function iconsIn(body: Element): Map<Element, string> {
  const [icons, byId] = [new Map<Element, string>(), new Map<string, Element>()];
  walk(body, (one) => !one.attribs.id || byId.has(one.attribs.id) || byId.set(one.attribs.id, one));
  outermost(body, (element) => {
    const name = iconName(element, byId);
    return name && icons.set(element, name);
  });
  return icons;
}

function iconName(element: Element, byId: Map<string, Element>): string | undefined {
  const { attribs } = element;
  const isSvg = element.name === 'svg';
  if (!isSvg && !attribs['aria-label'] && !attribs.title) return undefined;
  const isWordless = isSvg
    ? !find(element, named(/^(text|foreignObject)$/))
    : /^(i|span|div|t[dh])$/.test(element.name) &&
      !element.children.some(isTag) &&
      !/[\p{L}\d\p{S}]/u.test(textContent(element));
  const place = isWordless && closest(element, named(/^(t[dh]|li|dd|p|a|button)$/));
  const isCell = place && /^t[dh]$/.test(place.name);
  const isMeant = place ? !named(/^(a|button)$/)(place) : isWordless && attribs.role === 'img';
  if (!isMeant || (!isCell && attribs['aria-hidden'] === 'true')) return undefined;
  const titleOf = (svg?: Element) => wordsIn(svg && find(svg, named(/^title$/)));
  const name =
    squeeze(attribs['aria-label']) ||
    titleOf(element) ||
    wordsIn(byId.get(attribute(element, 'aria-labelledby'))) ||
    titleOf(byId.get(attribute(find(element, named(/^use$/)), 'href').slice(1))) ||
    (isCell ? squeeze(attribs.title) : '');
  // Many an icon has its name beside it, for screen readers.
  const repeats = (one: AnyNode | null) =>
    one && !(isTag(one) && one.name === 'svg') && wordsIn(one) === name;
  return [element.prev, element.next, nextElementSibling(element)].some(repeats) ? '' : name;
}
