// No script runs here, so whether a reader could open a hidden element has to be judged from the markup.
import { type Element, isTag } from 'domhandler';
import { prevElementSibling } from 'domutils';
import { attribute, classOf, closest, find, has, named, outermost, parentOf, wordsIn } from './dom.ts';
import { hidingProperty, type StyleRules } from './style-sheets.ts';

const NEVER_SHOWN = /^(script|style|template|title|noembed|datalist|input|rp)$/;
const PANEL =
  /accordion|collaps|expand|faq|answer|spoiler|slide|carousel|(^|[\s_-])(tabs?|tabpanel|pane|panel|toggle|more|footnotes?)([\s_-]|$)/i;

/** Text this long is hidden only until a script or a font has loaded. */
const LONG_TEXT = 200;

const isExpander = (element: Element) => 'aria-expanded' in element.attribs;

/** Returns the test for an element of this page that no reader gets to see. */
export function unseenIn(body: Element, rules: StyleRules): (element: Element) => boolean {
  const paragraphs = outermost(body, named(/^p$/)).length;
  const controls = outermost(body, (one) => 'aria-controls' in one.attribs);
  const controlled = new Set(controls.flatMap((one) => attribute(one, 'aria-controls').match(/\S+/g) ?? []));

  /** A closed tab or accordion is a click away, React streams content in hidden blocks, and formulas hide their source. */
  function isReachable(element: Element): boolean {
    const opener = prevElementSibling(element);
    return (
      /^(tabpanel|region)$/.test(attribute(element, 'role')) ||
      attribute(element, 'hidden') === 'until-found' ||
      (element.name === 'aside' && closest(element, named(/^article$/)) !== undefined) ||
      /^S:\w+$/.test(attribute(element, 'id')) ||
      element.children.find(isTag)?.name === 'math' ||
      PANEL.test(`${classOf(element)} ${classOf(parentOf(element))}`) ||
      controlled.has(attribute(element, 'id')) ||
      (opener !== null && (/^(button|dt)$/.test(opener.name) || has(opener, isExpander))) ||
      // A page that waits for its scripts hides all of itself.
      find(element, named(/^(main|article|h1)$/)) !== undefined ||
      outermost(element, named(/^p$/)).length > Math.max(2, 0.9 * paragraphs)
    );
  }

  return (element) => {
    if (NEVER_SHOWN.test(element.name)) return true;
    if (element.name === 'dialog') return !('open' in element.attribs);
    const property = 'hidden' in element.attribs ? 'display' : hidingProperty(rules, element);
    if (!property || (property === 'visibility' && wordsIn(element).length >= LONG_TEXT)) return false;
    return !isReachable(element);
  };
}
